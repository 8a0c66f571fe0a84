#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "service/outputs/sink.h"

// A place is where an output goes: "-", a path, unix:PATH, udp://HOST:PORT or tcp://HOST:PORT.
namespace telltale {

inline constexpr std::string_view kStandardOutput = "-";

struct HostAndPort {
  std::string host;
  std::string port;
};

/// Of HOST:PORT or [HOST]:PORT. Throws if it is neither.
HostAndPort host_and_port(std::string_view text);

/// The one spelling of a place, with any path made absolute from `base`. Throws if it is none.
std::string resolved_place(std::string_view place, const std::string& base);

/// Throws if the place is a file that could never be written. It creates nothing.
void check_place(const std::string& place);

bool is_file(const std::string& place);
/// Whether it is the socket of a daemon on this host.
bool is_local_socket(const std::string& place);

std::unique_ptr<Sink> sink_at(const std::string& place);

}  // namespace telltale
