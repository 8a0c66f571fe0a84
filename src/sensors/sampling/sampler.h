#pragma once

#include "sensors/sampling/close_looks.h"
#include "sensors/sampling/processes.h"
#include "sensors/sampling/sample_deltas.h"
#include "sensors/sampling/timers.h"

namespace telltale::sensors {

/// Turns what the timers wrote on each CPU into one stream of observations.
class Sampler {
 public:
  Sampler(Kernel& kernel, Timers& timers, bool follows_tasks);

  CloseLooks& looks() { return looks_; }
  const Processes& processes() const { return processes_; }

  /// Appends what happened up to `until_ns`, in order of time. That time must have passed: then
  /// every cause, on whichever CPU, is in its ring before we read the effect from another.
  void collect(int64_t until_ns, std::vector<Observation>& out);
  /// Appends a loss that the kernel had no later record to report with.
  void finish(std::vector<Observation>& out) const;

  /// Whether the last `collect` found a ring filling quickly.
  bool is_busy() const { return busy_; }

 private:
  void take(SampleRecord& record, std::vector<Observation>& out);
  void take(Mapping& mapping, std::vector<Observation>& out);
  void take(Exec& exec, std::vector<Observation>& out);
  void take(ThreadStart& thread, std::vector<Observation>& out);
  void take(ThreadEnd& thread, std::vector<Observation>& out);
  void take(Loss& loss, std::vector<Observation>& out);
  void take(Throttle& throttle, std::vector<Observation>& out);
  void report_gaps(std::vector<Observation>& out);
  void sweep(std::vector<Observation>& out);

  Timers& timers_;
  CloseLooks looks_;
  Processes processes_;
  SampleDeltas deltas_;
  std::vector<Record> pending_;
  int64_t time_ns_;  ///< How far the stream has come.
  int64_t next_sweep_ns_;
  uint64_t lost_ = 0;
  uint64_t throttles_ = 0;
  bool busy_ = false;
};

}  // namespace telltale::sensors
