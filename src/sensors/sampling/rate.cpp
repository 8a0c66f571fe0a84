#include "sensors/sampling/rate.h"

#include <fmt/core.h>

#include <algorithm>

#include "sensors/kernel/host.h"

namespace telltale::sensors {
namespace {

/// The kernel's timer never fires more often than every 10 microseconds.
constexpr int64_t kFastestTimerHz = 100'000;

}  // namespace

double highest_sample_hz(Kernel& kernel) {
  const auto setting = kernel_setting(kernel, "perf_event_max_sample_rate");
  return std::clamp<int64_t>(setting.value_or(kFastestTimerHz), 1, kFastestTimerHz);
}

double allowed_sample_hz(Kernel& kernel, double hz, std::vector<Observation>& out) {
  const double highest = highest_sample_hz(kernel);
  if (hz <= highest) return hz;
  out.emplace_back(Trouble{
      .kind = Trouble::Kind::kRateLowered,
      .count = static_cast<uint64_t>(highest),
      .message = fmt::format("sampling at {} Hz: the kernel does not allow {} Hz", highest, hz),
      .hint = hz > kFastestTimerHz ? "ask for a lower rate"
                                   : fmt::format("sudo sysctl kernel.perf_event_max_sample_rate={}",
                                                 std::ceil(hz))});
  return highest;
}

}  // namespace telltale::sensors
