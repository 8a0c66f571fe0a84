#include "sensors/sampling/sample_deltas.h"

namespace telltale::sensors {

SampleCounts SampleDeltas::advance(const SampleRecord& record, EventSet members) {
  SampleCounts counts = kNoSampleCounts;
  if (members.none()) return counts;
  const Stream stream = per_thread_ ? Stream{record.sample.pid, record.sample.tid, record.timer_id}
                                    : Stream{Place::kAny, Place::kAny, record.timer_id};
  const GroupReading& now = record.reading;
  const GroupReading before = std::exchange(last_[stream], now);
  const EventTimes times = now.times - before.times;

  size_t member = 0;
  for (size_t index = 0; index < events_.size(); ++index) {
    if (!members[index]) continue;
    // Totals start again when a new thread takes the id of one whose end was lost.
    if (now.members[member] >= before.members[member]) {
      const double count = events_[index].in_units(now.members[member] - before.members[member]);
      // A thread's timer also counts as enabled while the thread is on other CPUs, whose own
      // timers then count. Scaling would count that time twice.
      counts[index] = per_thread_ ? count : times.scale(count);
    }
    ++member;
  }
  return counts;
}

void SampleDeltas::forget(pid_t pid, pid_t tid) {
  last_.erase(last_.lower_bound({pid, tid, 0}), last_.upper_bound({pid, tid, UINT64_MAX}));
}

void SampleDeltas::forget_unless(const std::function<bool(pid_t, pid_t)>& is_alive) {
  if (!per_thread_) return;
  std::erase_if(last_, [&](const auto& entry) {
    return !is_alive(std::get<0>(entry.first), std::get<1>(entry.first));
  });
}

}  // namespace telltale::sensors
