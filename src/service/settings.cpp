#include "service/settings.h"

#include <arpa/inet.h>
#include <fmt/core.h>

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
  const bool is_port = text.find(':') == text.npos;
  auto [host, port] = host_and_port(is_port ? fmt::format(":{}", text) : text);
  if (host.empty() || equal_ignoring_case(host, "localhost")) host = "127.0.0.1";
  in6_addr binary{};
  if (::inet_pton(AF_INET, host.c_str(), &binary) == 1) return fmt::format("{}:{}", host, port);
  if (::inet_pton(AF_INET6, host.c_str(), &binary) == 1) return fmt::format("[{}]:{}", host, port);
  throw Error(fmt::format("'{}' is not an IP address", host), "for example: 127.0.0.1:9635");
}

void check_server(const std::string& url) {
  const size_t mark = url.find("://");
  const std::string scheme = mark == url.npos ? "nats" : lower_case(url.substr(0, mark));
  if (url.empty() || (scheme != "nats" && scheme != "tls")) {
    throw Error(fmt::format("a server cannot be reached by '{}'", url.empty() ? "" : scheme),
                "for example: nats://HOST:4222 or tls://HOST:4222");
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
