#include "watch/starvation.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "sensors/kernel/host.h"
#include "watch/processor_time.h"

namespace telltale {
namespace {

constexpr int64_t kFewestTurns = 4;
/// It runs for less than one part in this many of the time that it waits.
constexpr int64_t kLeastWaitForRun = 10;
constexpr int64_t kFirstPauseNs = 30'000'000;
constexpr int64_t kLongestPauseNs = 4'000'000'000;
constexpr size_t kMostThreadsAsked = 8;
/// After a look, whatever it found.
constexpr int64_t kRestNs = 60'000'000'000;
/// Twice what an alarm takes.
constexpr int64_t kEnoughSamples = 256;

Turns turns_of(pid_t pid) {
  Turns all;
  std::vector<pid_t> threads = sensors::threads_of(sensors::linux_kernel(), pid);
  threads.resize(std::min(threads.size(), kMostThreadsAsked));
  for (const pid_t tid : threads) {
    Turns own;
    std::ifstream(fmt::format("/proc/{}/task/{}/schedstat", pid, tid)) >> own.ran_ns >>
        own.waited_ns >> own.count;
    all = {all.ran_ns + own.ran_ns, all.waited_ns + own.waited_ns, all.count + own.count};
  }
  return all;
}

}  // namespace

bool is_starved(const Turns& before, const Turns& after, int64_t passed_ns) {
  const int64_t waited_ns = after.waited_ns - before.waited_ns;
  return after.count - before.count >= kFewestTurns && 2 * waited_ns >= passed_ns &&
         waited_ns >= kLeastWaitForRun * (after.ran_ns - before.ran_ns);
}

std::optional<bool> Starvation::check(pid_t pid, int64_t now_ns) {
  if (samples_ >= fed_at_samples_) {
    fed_at_samples_ = INT64_MAX;
    return false;
  }
  if (now_ns - asked_ns_ < pause_ns_ || std::exchange(samples_when_checked_, samples_) != samples_)
    return std::nullopt;
  const int64_t passed_ns = asked_ns_ < 0 ? 0 : now_ns - asked_ns_;
  asked_ns_ = now_ns;
  pause_ns_ = std::clamp(2 * pause_ns_, kFirstPauseNs, kLongestPauseNs);
  // Most are simply asleep, which is far cheaper to find out.
  const int64_t used_ns = processor_time_ns(pid);
  if (std::exchange(used_ns_, used_ns) == used_ns) return std::nullopt;
  const Turns before = std::exchange(turns_, turns_of(pid));
  if (!is_starved(before, turns_, passed_ns)) return std::nullopt;
  pause_ns_ = kRestNs;
  fed_at_samples_ = samples_ + kEnoughSamples;
  return true;
}

}  // namespace telltale
