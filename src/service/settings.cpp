#include "service/settings.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/names.h"
#include "service/outputs/places.h"

namespace telltale {

OutputSettings output_named(std::string_view format, std::string_view place,
                            const std::string& base) {
  const AlertFormat& named = find_named(alert_formats(), format, "format");
  return {&named, resolved_place(place.empty() ? named.usual_place : place, base)};
}

std::string listen_address(std::string_view text) {
  const bool is_port = text.find_first_not_of("0123456789") == text.npos;
  auto [host, port] = host_and_port(is_port ? fmt::format("127.0.0.1:{}", text) : text);
  if (host.empty() || equal_ignoring_case(host, "localhost")) host = "127.0.0.1";
  in6_addr binary{};
  if (::inet_pton(AF_INET, host.c_str(), &binary) == 1) return fmt::format("{}:{}", host, port);
  if (::inet_pton(AF_INET6, host.c_str(), &binary) == 1) return fmt::format("[{}]:{}", host, port);
  throw Error(fmt::format("'{}' is not an IP address", host), "for example: 127.0.0.1:9635");
}

void check_server(const std::string& url) {
  constexpr const char* kExamples = "for example: nats://HOST:4222 or tls://HOST:4222";
  const size_t mark = url.find("://");
  const std::string scheme = mark == url.npos ? "nats" : lower_case(url.substr(0, mark));
  if (scheme != "nats" && scheme != "tls")
    throw Error(fmt::format("a server cannot be reached by '{}'", scheme), kExamples);
  std::string address = url.substr(mark == url.npos ? 0 : mark + 3);
  address.erase(0, address.rfind('@') + 1);
  address.resize(std::min(address.size(), address.find('/')));
  // The client library would take this host instead.
  if (address.empty() || address[0] == ':') throw Error("a server's URL has no host", kExamples);
  try {
    if (address.find(':') != address.npos && address.back() != ']') host_and_port(address);
  } catch (const Error&) {
    // It is not quoted, since it may be the start of a password.
    throw Error("a server's URL does not end in a port from 1 to 65535", kExamples);
  }
}

std::string state_folder(const Settings& settings) {
  if (!settings.state.empty()) return settings.state;
  for (const auto& [variable, below] : {std::pair("STATE_DIRECTORY", ""),
                                        {"XDG_STATE_HOME", "/telltale"},
                                        {"HOME", "/.local/state/telltale"}}) {
    if (const char* folder = std::getenv(variable); folder != nullptr && *folder == '/')
      return std::string(folder) + below;
  }
  throw Error("there is no home folder to keep the spool in", "name one with --state");
}

}  // namespace telltale
