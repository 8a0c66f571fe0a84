#include "sensors/coverage.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "sensors/kernel/host.h"

namespace telltale::sensors {
namespace {

constexpr int kAttachAttempts = 4;

Trouble cpu_change(int cpu, std::string_view change) {
  return {.kind = Trouble::Kind::kCpuChange,
          .count = static_cast<uint64_t>(cpu),
          .message = fmt::format("CPU {} {}", cpu, change)};
}

}  // namespace

void Coverage::attach(std::vector<int> cpus, std::vector<Observation>& out) {
  online_ = std::move(cpus);
  if (subject_.command()) {
    attach_threads(std::array{subject_.pid()}, Start::kOnExec);
  } else if (subject_.follows_tasks()) {
    attach_process(out);
  } else {
    attach_cpus(online_);
  }
  if (timers_.rings().empty()) throw Error("the target ended before it could be watched");
}

void Coverage::attach_process(std::vector<Observation>& out) {
  // A thread that starts meanwhile may or may not have inherited our events. Adding them could
  // count it twice, so the only exact course is to begin again.
  for (int attempt = 0; attempt < kAttachAttempts; ++attempt) {
    timers_.clear();
    counters_.clear();
    const std::vector<pid_t> threads = threads_of(kernel_, subject_.pid());
    attach_threads(threads, Start::kNow);
    if (std::ranges::includes(threads, threads_of(kernel_, subject_.pid()))) return;
  }
  out.emplace_back(Trouble{.message = "the process starts threads so fast that some may be missed",
                           .hint = "watch its cgroup, or start it as a command"});
}

void Coverage::attach_threads(std::span<const pid_t> threads, Start start) {
  const size_t per_thread =
      online_.size() * timers_.descriptors_per_place() + counters_.descriptors_per_place();
  reserve_descriptors(kernel_, threads.size() * per_thread + online_.size());
  for (const pid_t tid : threads) {
    for (const int cpu : online_) {
      if (timers_.add({.tid = tid, .cpu = cpu}, start)) covered_.insert(cpu);
    }
    counters_.add({.tid = tid}, start);
  }
  // Any that went offline meanwhile will be noticed when they return.
  std::erase_if(online_, [this](int cpu) { return !covered_.contains(cpu); });
}

void Coverage::attach_cpus(std::span<const int> cpus) {
  const size_t per_cpu = 1 + timers_.descriptors_per_place() + counters_.descriptors_per_place();
  reserve_descriptors(kernel_, cpus.size() * per_cpu);
  for (const int cpu : cpus) {
    const Place place = subject_.on_cpu(cpu);
    if (timers_.add(place, Start::kNow)) counters_.add(place, Start::kNow);
  }
}

void Coverage::extend_tasks_to(int cpu, const Processes& processes) {
  if (!covered_.insert(cpu).second) return;
  std::vector<pid_t> pids = processes.pids();
  if (!processes.knows(subject_.pid())) pids.push_back(subject_.pid());
  for (const pid_t pid : pids) {
    const std::vector<pid_t> threads = threads_of(kernel_, pid);
    reserve_descriptors(kernel_, 1 + threads.size() * timers_.descriptors_per_place());
    for (const pid_t tid : threads) timers_.add({.tid = tid, .cpu = cpu}, Start::kNow);
  }
}

bool Coverage::follow_cpus(const Processes& processes, std::vector<Observation>& out) {
  std::vector<int> before;
  try {
    before = std::exchange(online_, online_cpus(kernel_));
  } catch (const Error&) {
    return false;  // The next call will try again.
  }
  for (const int cpu : before) {
    if (std::ranges::binary_search(online_, cpu)) continue;
    out.emplace_back(cpu_change(cpu, "went offline"));
    if (subject_.follows_tasks()) continue;
    // Events on a CPU stay dead when it returns.
    timers_.remove_cpu(cpu);
    counters_.remove_cpu(cpu);
  }
  bool added = false;
  for (const int cpu : online_) {
    if (std::ranges::binary_search(before, cpu)) continue;
    out.emplace_back(cpu_change(cpu, "came online"));
    added = true;
    try {
      subject_.follows_tasks() ? extend_tasks_to(cpu, processes) : attach_cpus({&cpu, 1});
    } catch (const Error& error) {
      out.emplace_back(
          Trouble{.message = fmt::format("CPU {} is not watched: {}", cpu, error.what()),
                  .hint = error.hint()});
    }
  }
  return added;
}

}  // namespace telltale::sensors
