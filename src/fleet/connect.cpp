#include "fleet/connect.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/text.h"
#include "fleet/names.h"

namespace telltale::fleet {
namespace {

constexpr int64_t kConnectMs = 2000;
constexpr int64_t kWriteMs = 30'000;
constexpr int64_t kPingEveryMs = 30'000;

std::string first_line_of(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw system_failure(path, "cannot read");
  std::string line;
  std::getline(file, line);
  return std::string(trim(line));
}

void require(natsStatus status, std::string_view place) {
  if (status != NATS_OK) throw Error(fmt::format("{}: {}", place, cause_of(status)));
}

void add_identity(natsOptions* options, const Access& access) {
  if (!access.credentials.empty()) {
    first_line_of(access.credentials);  // The library would look only once it has connected.
    require(natsOptions_SetUserCredentialsFromFiles(options, access.credentials.c_str(), nullptr),
            access.credentials);
  }
  if (!access.token_file.empty())
    require(natsOptions_SetToken(options, first_line_of(access.token_file).c_str()), "the token");
  if (!access.user.empty()) {
    const std::string password =
        access.password_file.empty() ? "" : first_line_of(access.password_file);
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
  return std::string(text);
}

ConnectOptions connect_options(const Access& access, std::string_view host) {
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
