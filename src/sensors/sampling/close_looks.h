#pragma once

#include <unordered_map>

#include "sensors/sampling/timers.h"

namespace telltale::sensors {

/// The second stage: extra, faster timers on the threads of a few processes.
///
/// The ordinary timers cannot be stopped for one process, so both kinds run, and `admit` keeps
/// exactly one kind for any thread at any time. The dense timers read no counters, which would
/// need twice as many. What the dropped samples counted moves to the next dense sample.
class CloseLooks {
 public:
  CloseLooks(Kernel& kernel, Timers& timers) : kernel_(kernel), timers_(timers) {}

  /// False if the process has gone or resources are short.
  bool begin(pid_t pid, int64_t period_ns);
  void end(pid_t pid);

  /// These do nothing unless the process is being looked at.
  void add_thread(pid_t pid, pid_t tid);
  void remove_thread(pid_t tid);
  /// Starts afresh, as is needed when `exec` has renumbered a thread or a CPU was added.
  void renew(pid_t pid);
  void renew_all();

  /// Whether to keep the sample.
  bool admit(TimerSample& sample);
  /// Forgets the looks that ended before this time, whose samples have all been seen.
  void forget_before(int64_t time_ns);

 private:
  /// The time during which one thread had dense timers.
  struct Span {
    pid_t pid = 0;
    std::vector<Descriptor> timers;
    int64_t from_ns = 0;
    int64_t until_ns = INT64_MAX;
    SampleCounts carried = {};
  };

  bool attach(pid_t pid, std::span<const pid_t> threads);
  void close(Span& span);
  Span* span_at(pid_t tid, int64_t time_ns);

  Kernel& kernel_;
  Timers& timers_;
  std::unordered_map<pid_t, int64_t> period_ns_;  ///< Of each process being looked at.
  std::unordered_multimap<pid_t, Span> spans_;    ///< By thread.
};

}  // namespace telltale::sensors
