#include "service/outputs/places.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <charconv>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace telltale {
namespace {

constexpr std::string_view kUnixScheme = "unix:";
constexpr std::string_view kUdpScheme = "udp://";
constexpr std::string_view kTcpScheme = "tcp://";

}  // namespace

HostAndPort host_and_port(std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::string_view port = colon == text.npos ? "" : text.substr(colon + 1);
  uint16_t number = 0;
  if (std::from_chars(port.begin(), port.end(), number).ptr != port.end() || number == 0)
    throw Error(fmt::format("'{}' does not end in a port from 1 to 65535", text));
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {std::string(host), std::string(port)};
}

std::string resolved_place(std::string_view place, const std::string& base) {
  std::string lower = lower_case(place);
  if (lower == kStandardOutput || lower == "stdout") return std::string(kStandardOutput);
  if (lower.starts_with(kUdpScheme) || lower.starts_with(kTcpScheme)) {
    host_and_port(place.substr(kUdpScheme.size()));
    return lower;
  }
  const auto absolute = [&](std::string_view path) {
    return std::filesystem::absolute(std::filesystem::path(base) / path)
        .lexically_normal()
        .string();
  };
  if (lower.starts_with(kUnixScheme) && place.size() > kUnixScheme.size())
    return std::string(kUnixScheme) + absolute(place.substr(kUnixScheme.size()));
  if (lower.find("://") != lower.npos) {
    throw Error(fmt::format("findings cannot go to '{}'", place.substr(0, place.find("://") + 3)),
                "use -, a file, unix:PATH, udp://HOST:PORT or tcp://HOST:PORT");
  }
  std::error_code absent;
  const std::string path = absolute(place);
  return std::filesystem::is_socket(path, absent) ? std::string(kUnixScheme) + path : path;
}

void check_place(const std::string& place) {
  if (!is_file(place)) return;
  std::error_code absent;
  if (std::filesystem::is_directory(place, absent)) throw Error(place + ": it is a folder");
  const std::filesystem::path path(place);
  const std::string needed = std::filesystem::exists(path, absent) ? path : path.parent_path();
  if (::faccessat(AT_FDCWD, needed.c_str(), W_OK, AT_EACCESS) == 0) return;
  if (errno == ENOENT)
    throw Error(place + ": there is no such folder", "make " + needed + " first");
  throw system_failure(place, "cannot write");
}

bool is_file(const std::string& place) { return place.starts_with('/'); }

bool is_local_socket(const std::string& place) { return place.starts_with(kUnixScheme); }

std::unique_ptr<Sink> sink_at(const std::string& place) {
  if (place == kStandardOutput) return descriptor_sink(STDOUT_FILENO, "standard output");
  if (is_local_socket(place)) return local_socket_sink(place.substr(kUnixScheme.size()));
  if (is_file(place)) return file_sink(place);
  const auto [host, port] = host_and_port(std::string_view(place).substr(kUdpScheme.size()));
  return network_sink(place, host, port, place.starts_with(kUdpScheme) ? SOCK_DGRAM : SOCK_STREAM);
}

}  // namespace telltale
