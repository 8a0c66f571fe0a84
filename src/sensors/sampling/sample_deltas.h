#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "sensors/sampling/timers.h"

namespace telltale::sensors {

/// Turns the running totals in samples into what was counted since the sample before.
class SampleDeltas {
 public:
  /// Inherited timers keep totals for each thread; those on a CPU keep one for all.
  SampleDeltas(const std::vector<Event>& events, bool per_thread)
      : events_(events), per_thread_(per_thread) {}

  SampleCounts advance(const SampleRecord& record, EventSet members);

  void forget(pid_t pid, pid_t tid);
  /// For threads whose end we were not told of.
  void forget_unless(const std::function<bool(pid_t pid, pid_t tid)>& is_alive);

 private:
  using Stream = std::tuple<pid_t, pid_t, uint64_t>;  ///< Process, thread and timer.

  const std::vector<Event>& events_;
  bool per_thread_;
  std::map<Stream, GroupReading> last_;
};

}  // namespace telltale::sensors
