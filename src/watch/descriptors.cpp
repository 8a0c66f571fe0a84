#include "watch/descriptors.h"

#include <fmt/core.h>
#include <sys/xattr.h>

#include <array>
#include <filesystem>
#include <string_view>

#include "sensors/kernel/kernel.h"

namespace telltale {
namespace {

constexpr size_t kMostEntries = 1024;
/// A file that took a socket's number must not pass for one long enough to raise an alarm.
constexpr int64_t kSocketLastsNs = 10'000'000;
constexpr int64_t kFileLastsNs = 250'000'000;
constexpr size_t kMostSearched = 64;

constexpr std::pair<std::string_view, Descriptors::Kind> kProtocols[] = {
    {"TCP", Descriptors::Kind::kStream},      {"MPTCP", Descriptors::Kind::kStream},
    {"SCTP", Descriptors::Kind::kStream},     {"UDP", Descriptors::Kind::kDatagrams},
    {"RAW", Descriptors::Kind::kDatagrams},   {"PING", Descriptors::Kind::kDatagrams},
    {"PACKET", Descriptors::Kind::kDatagrams}};

/// The link comes first, since asking a file for its attributes can stall on its file system.
bool names_socket(std::string_view link) { return link.starts_with("socket:"); }

Descriptors::Kind kind_of_socket_at(const std::string& path) {
  std::array<char, 32> name{};
  if (getxattr(path.c_str(), "system.sockprotoname", name.data(), name.size() - 1) < 0)
    return Descriptors::Kind::kUnknown;
  for (const auto& [protocol, kind] : kProtocols) {
    if (std::string_view(name.data()).starts_with(protocol)) return kind;
  }
  return Descriptors::Kind::kLocal;
}

}  // namespace

Descriptors::Entry& Descriptors::entry_for(pid_t pid, int32_t descriptor, int64_t time_ns) {
  if (entries_.size() > kMostEntries) entries_.clear();
  Entry& entry = entries_[descriptor];
  if (time_ns < entry.stale_ns) return entry;
  const std::string path = fmt::format("/proc/{}/fd/{}", pid, descriptor);
  const std::string link = sensors::linux_kernel().read_link(path);
  const bool is_file = !link.empty() && !names_socket(link);
  if (is_file) {
    entry = {Descriptors::Kind::kLocal, false};
  } else if (const Descriptors::Kind kind =
                 link.empty() ? Descriptors::Kind::kUnknown : kind_of_socket_at(path);
             kind != Descriptors::Kind::kUnknown) {
    entry = {kind, true};
  }
  entry.stale_ns = time_ns + (is_file ? kFileLastsNs : kSocketLastsNs);
  return entry;
}

Descriptors::Kind Descriptors::kind_of(pid_t pid, int32_t descriptor, int64_t time_ns) {
  return entry_for(pid, descriptor, time_ns).kind;
}

Descriptors::Kind Descriptors::kind_of_socket(pid_t pid, int32_t descriptor, int64_t time_ns) {
  Entry& entry = entry_for(pid, descriptor, time_ns);
  if (!entry.is_socket) entry = {Descriptors::Kind::kStream, true, time_ns + kSocketLastsNs};
  return entry.kind;
}

bool has_network_socket(pid_t pid) {
  std::error_code error;
  size_t searched = 0;
  for (std::filesystem::directory_iterator entry(fmt::format("/proc/{}/fd", pid), error), end;
       !error && entry != end; entry.increment(error)) {
    if (++searched > kMostSearched) return true;  // Too many to tell cheaply.
    const std::string& path = entry->path().native();
    if (names_socket(sensors::linux_kernel().read_link(path)) &&
        kind_of_socket_at(path) != Descriptors::Kind::kLocal)
      return true;
  }
  return false;
}

}  // namespace telltale
