#include "watch/origin.h"

#include <sys/utsname.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "base/clock.h"

namespace telltale {
namespace {

int64_t unix_ns_at(int64_t monotonic_ns) {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return std::max<int64_t>(0, unix_now_ns() - (now.count() - monotonic_ns));
}

}  // namespace

std::string this_host() {
  utsname names{};
  ::uname(&names);
  return names.nodename;
}

void set_origin(live::Header& header) {
  header.host = this_host();
  header.unix_start_ns = unix_ns_at(header.monotonic_start_ns);
}

std::optional<live::Clock> Calendar::check(const live::Header& header, int64_t time_ns) {
  constexpr int64_t kLeastJumpNs = 500'000'000;
  const int64_t start_ns = unix_ns_at(header.monotonic_start_ns);
  if (std::abs(start_ns - told_start_ns_.value_or(header.unix_start_ns)) < kLeastJumpNs)
    return std::nullopt;
  told_start_ns_ = start_ns;
  return live::Clock{time_ns, start_ns};
}

}  // namespace telltale
