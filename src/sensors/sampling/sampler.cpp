#include "sensors/sampling/sampler.h"

#include <fmt/core.h>

#include <algorithm>

namespace telltale::sensors {
namespace {

constexpr int64_t kSweepEveryNs = 10 * kSecondNs;
constexpr double kBusyShare = 1.0 / 8;

Trouble lost(int64_t time_ns, uint64_t count, std::string message) {
  return {time_ns, Trouble::Kind::kLost, count, std::move(message),
          "sample less often, or give the watcher more processor time"};
}

}  // namespace

Sampler::Sampler(Kernel& kernel, Timers& timers, bool follows_tasks)
    : timers_(timers),
      looks_(kernel, timers),
      processes_(kernel, kernel.own_pid()),
      deltas_(timers.plan().events, follows_tasks),
      time_ns_(kernel.now_ns()),
      next_sweep_ns_(time_ns_ + kSweepEveryNs) {}

void Sampler::collect(int64_t until_ns, std::vector<Observation>& out) {
  busy_ = false;
  for (const auto& [cpu, ring] : timers_.rings()) {
    busy_ |= ring->drain(timers_.plan().layout(), pending_) > kBusyShare;
  }
  // Records are large, and those of one busy CPU are in order already.
  if (!std::ranges::is_sorted(pending_, {}, &Record::time_ns)) {
    std::ranges::stable_sort(pending_, {}, &Record::time_ns);
  }
  const auto later = std::ranges::upper_bound(pending_, until_ns, {}, &Record::time_ns);
  for (Record& record : std::span(pending_.begin(), later)) {
    // A record is stamped a moment before it is written, so it can miss its turn.
    time_ns_ = std::max(time_ns_, record.time_ns);
    std::visit([&](auto& body) { take(body, out); }, record.body);
  }
  pending_.erase(pending_.begin(), later);

  time_ns_ = until_ns;
  looks_.forget_before(until_ns);
  report_gaps(out);
  if (until_ns >= next_sweep_ns_) sweep(out);
}

void Sampler::take(SampleRecord& record, std::vector<Observation>& out) {
  TimerSample& sample = record.sample;
  const std::optional<EventSet> members = timers_.members_of(record.timer_id);
  sample.time_ns = time_ns_;
  sample.dense = !members;
  // Even for a sample that is dropped, or its counts would go to the next one.
  if (members) sample.counts = deltas_.advance(record, *members);
  if (record.has_user_mode && looks_.admit(sample) &&
      processes_.introduce(sample.pid, sample.tid, time_ns_, out)) {
    out.emplace_back(std::move(sample));
  }
}

void Sampler::take(Mapping& mapping, std::vector<Observation>& out) {
  mapping.time_ns = time_ns_;
  if (processes_.knows(mapping.pid)) out.emplace_back(std::move(mapping));
}

void Sampler::take(Exec& exec, std::vector<Observation>& out) {
  exec.time_ns = time_ns_;
  looks_.renew(exec.pid);
  processes_.exec(std::move(exec), out);
}

void Sampler::take(ThreadStart& thread, std::vector<Observation>& out) {
  processes_.start(thread, time_ns_, out);
  looks_.add_thread(thread.pid, thread.tid);
}

void Sampler::take(ThreadEnd& thread, std::vector<Observation>& out) {
  const bool was_known = processes_.knows(thread.pid);
  processes_.end(thread, time_ns_, out);
  deltas_.forget(thread.pid, thread.tid);
  looks_.remove_thread(thread.tid);
  if (was_known && !processes_.knows(thread.pid)) looks_.end(thread.pid);
}

void Sampler::take(Loss& loss, std::vector<Observation>& /*out*/) {
  lost_ += loss.records;
  processes_.distrust();
}

void Sampler::take(Throttle& /*throttle*/, std::vector<Observation>& /*out*/) { ++throttles_; }

void Sampler::report_gaps(std::vector<Observation>& out) {
  if (const uint64_t count = std::exchange(lost_, 0)) {
    out.emplace_back(lost(time_ns_, count, fmt::format("{} records were lost", count)));
  }
  if (const uint64_t count = std::exchange(throttles_, 0)) {
    out.emplace_back(Trouble{time_ns_, Trouble::Kind::kThrottled, count,
                             fmt::format("the kernel paused sampling {} times", count),
                             "sample less often, or raise kernel.perf_event_max_sample_rate"});
  }
}

void Sampler::sweep(std::vector<Observation>& out) {
  next_sweep_ns_ = time_ns_ + kSweepEveryNs;
  for (const pid_t pid : processes_.sweep(time_ns_, out)) looks_.end(pid);
  deltas_.forget_unless([this](pid_t pid, pid_t tid) { return processes_.knows(pid, tid); });
}

void Sampler::finish(std::vector<Observation>& out) const {
  const auto hides_loss = [](const auto& entry) { return entry.second->may_hide_loss(); };
  if (std::ranges::any_of(timers_.rings(), hides_loss)) {
    out.emplace_back(lost(time_ns_, 0, "a buffer was full at the end, so records may be lost"));
  }
}

}  // namespace telltale::sensors
