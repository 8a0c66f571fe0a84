#include "fleet/connect.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "fleet/names.h"

namespace telltale::fleet {
namespace {

constexpr int64_t kConnectMs = 2000;
constexpr int64_t kWriteMs = 30'000;
constexpr int64_t kPingEveryMs = 30'000;

/// Each is read again and again, which a pipe would hold up.
void require_files(const Access& access) {
  for (const std::string& path : {access.credentials, access.token_file, access.password_file,
                                  access.ca, access.certificate, access.key}) {
    if (path.empty()) continue;
    if (::faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0)
      throw system_failure(path, "cannot read");
    if (std::error_code gone; !std::filesystem::is_regular_file(path, gone))
      throw Error(path + ": it is not a regular file");
  }
}

std::string secret_in(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  if (trim(line).empty()) throw Error(path + ": its first line is empty");
  return std::string(trim(line));
}

void require(natsStatus status, std::string_view place) {
  if (status != NATS_OK) throw Error(fmt::format("{}: {}", place, cause_of(status)));
}

void add_identity(natsOptions* options, const Access& access) {
  if (!access.credentials.empty()) {
    require(natsOptions_SetUserCredentialsFromFiles(options, access.credentials.c_str(), nullptr),
            access.credentials);
  }
  if (!access.token_file.empty())
    require(natsOptions_SetToken(options, secret_in(access.token_file).c_str()), "the token");
  if (!access.user.empty()) {
    const std::string password =
        access.password_file.empty() ? "" : secret_in(access.password_file);
    require(natsOptions_SetUserInfo(options, access.user.c_str(), password.c_str()), "the user");
  }
}

void add_tls(natsOptions* options, const Access& access) {
  const auto names_tls = [](const std::string& url) { return lower_case(url).starts_with("tls:"); };
  if (access.ca.empty() && access.certificate.empty() &&
      std::ranges::none_of(access.servers, names_tls)) {
    return;
  }
  require(natsOptions_SetSecure(options, true), "TLS");
  if (!access.ca.empty())
    require(natsOptions_LoadCATrustedCertificates(options, access.ca.c_str()), access.ca);
  if (!access.certificate.empty()) {
    const std::string& key = access.key.empty() ? access.certificate : access.key;
    require(natsOptions_LoadCertificatesChain(options, access.certificate.c_str(), key.c_str()),
            access.certificate);
  }
}

}  // namespace

std::string cause_of(natsStatus status) {
  natsStatus latest = NATS_OK;
  const char* said = nats_GetLastError(&latest);
  std::string_view text = said != nullptr && latest == status ? said : natsStatus_GetText(status);
  // It starts with a place in the library's source: "(conn.c:2030): ".
  if (const size_t end = text.find("): "); text.starts_with('(') && end != text.npos)
    text.remove_prefix(end + 3);
  return text.empty() ? natsStatus_GetText(status) : std::string(text);
}

ConnectOptions connect_options(const Access& access, std::string_view host) {
  require_files(access);
  natsOptions* options = nullptr;
  require(natsOptions_Create(&options), "NATS");
  ConnectOptions owned(options);
  std::vector<const char*> urls(access.servers.size());
  std::ranges::transform(access.servers, urls.begin(), &std::string::c_str);
  require(natsOptions_SetServers(options, urls.data(), static_cast<int>(urls.size())), "servers");
  const std::string token = host_token(host);
  natsOptions_SetName(options, ("telltale " + token).c_str());
  // Replies come to a subject of this host's own, so that a server can keep others from them.
  natsOptions_SetCustomInboxPrefix(options, ("_INBOX." + token).c_str());
  natsOptions_SetAllowReconnect(options, false);
  natsOptions_SetSendAsap(options, true);
  natsOptions_SetTimeout(options, kConnectMs);
  natsOptions_SetWriteDeadline(options, kWriteMs);
  natsOptions_SetPingInterval(options, kPingEveryMs);
  // The default handler prints. `Link::check` tells the same with its consequence.
  natsOptions_SetErrorHandler(
      options, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr);
  add_identity(options, access);
  add_tls(options, access);
  return owned;
}

}  // namespace telltale::fleet
