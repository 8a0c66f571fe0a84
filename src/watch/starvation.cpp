#include "watch/starvation.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "sensors/kernel/host.h"

namespace telltale {
namespace {

constexpr int64_t kFewestTurns = 4;
/// It runs for less than one part in this many of the time that it waits.
constexpr int64_t kLeastWaitForRun = 10;
constexpr int64_t kFirstPauseNs = 30'000'000;
constexpr int64_t kLongestPauseNs = 4'000'000'000;
constexpr size_t kMostThreadsAsked = 8;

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

bool Starvation::check(pid_t pid, int64_t now_ns) {
  if (asked_ns_ >= 0 && now_ns - asked_ns_ < pause_ns_) return false;
  if (std::exchange(was_sampled_, false)) return false;
  const Turns before = std::exchange(turns_, turns_of(pid));
  const int64_t passed_ns = asked_ns_ < 0 ? 0 : now_ns - asked_ns_;
  asked_ns_ = now_ns;
  pause_ns_ = std::clamp(2 * pause_ns_, kFirstPauseNs, kLongestPauseNs);
  return is_starved(before, turns_, passed_ns);
}

}  // namespace telltale
