#pragma once

#include <bitset>
#include <map>
#include <unordered_map>

#include "sensors/events/opening.h"
#include "sensors/ring/ring.h"

namespace telltale::sensors {

/// Which of the sample events something holds.
using EventSet = std::bitset<kMaxSampleEvents>;

/// What the timers of a sensor have in common.
struct TimerPlan {
  Event::Mode mode = Event::Mode::kBoth;
  bool registers = false;
  bool stack = false;
  /// 0 for timers that never fire, and only report on processes.
  int64_t period_ns = 0;
  std::vector<Event> events = {};
  EventSet usable = {};  ///< Those of `events` that can run together.

  SampleLayout layout() const {
    return {.counts = usable.any(), .registers = registers, .stack = stack};
  }
};

/// Finds by trial which events can be read with samples, and appends a `Trouble` for the others.
/// An event that never ran would stop its timer too.
EventSet choose_sample_events(Kernel& kernel, std::span<const Event> events, bool inherited,
                              std::vector<Observation>& out);

/// The sampling events and their rings. The kernel lets an inherited event have a ring only if it
/// keeps to one CPU, so a thread needs a timer for each.
class Timers {
 public:
  Timers(Kernel& kernel, TimerPlan plan, size_t cpus)
      : kernel_(kernel), plan_(std::move(plan)), ring_bytes_(Ring::preferred_bytes(cpus)) {}

  const TimerPlan& plan() const { return plan_; }
  const std::map<int, std::unique_ptr<Ring>>& rings() const { return rings_; }
  size_t descriptors_per_place() const { return 1 + plan_.usable.count(); }

  /// Adds an ordinary timer. False if the thread has gone or the CPU is offline.
  bool add(Place place, Start start);
  void remove_cpu(int cpu);
  void clear() { timers_.clear(); }
  /// Tasks that already inherited a timer keep its old period; their samples say so.
  void set_period(int64_t period_ns);

  /// Starts timers on one thread alone, which run until they are closed. None if it has gone.
  std::vector<Descriptor> open_dense(pid_t tid, int64_t period_ns);

  /// The events in an ordinary timer's readings; empty for any other id.
  std::optional<EventSet> members_of(uint64_t timer_id) const;

  /// Whether, since the last call, the timers wanted to run and their events got no counters.
  bool starved_lately();

 private:
  struct Timer {
    int cpu = 0;
    Descriptor leader;
    std::vector<Descriptor> members = {};
    EventSet events = {};
  };

  perf_event_attr timer_attributes(int64_t period_ns) const;
  Descriptor open_into_ring(const perf_event_attr& attr, Place place);
  void add_members(Timer& timer, Place place);

  Kernel& kernel_;
  TimerPlan plan_;
  size_t ring_bytes_;
  std::map<int, std::unique_ptr<Ring>> rings_;
  std::unordered_map<uint64_t, Timer> timers_;  ///< By the id that their samples carry.
  EventTimes last_times_;
};

}  // namespace telltale::sensors
