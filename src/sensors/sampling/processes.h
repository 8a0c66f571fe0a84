#pragma once

#include <set>
#include <unordered_map>

#include "sensors/kernel/kernel.h"
#include "sensors/ring/records.h"

namespace telltale::sensors {

/// Turns the kernel's news of threads into observations of processes.
///
/// A process that began before the sensor is read from /proc when it first matters. Until then
/// nothing is said of it or kept for it.
class Processes {
 public:
  /// `ignored` is never reported.
  Processes(Kernel& kernel, pid_t ignored) : kernel_(kernel), ignored_(ignored) {}

  bool knows(pid_t pid) const { return known_.contains(pid); }
  bool knows(pid_t pid, pid_t tid) const;
  std::vector<pid_t> pids() const;

  /// Appends what must be said of a thread's process before its samples make sense. False for
  /// those that are not reported: ours, the kernel's, and those that went before we could look.
  bool introduce(pid_t pid, pid_t tid, int64_t time_ns, std::vector<Observation>& out);

  void start(const ThreadStart& thread, int64_t time_ns, std::vector<Observation>& out);
  void exec(Exec exec, std::vector<Observation>& out);
  void end(const ThreadEnd& thread, int64_t time_ns, std::vector<Observation>& out);

  /// Records were lost, so each process is to be read from /proc again at its next sample.
  void distrust();
  /// Ends the processes that went without notice, and returns them. Each must be missed by two
  /// calls, because at the first its last records may still be on their way.
  std::vector<pid_t> sweep(int64_t time_ns, std::vector<Observation>& out);

 private:
  struct Process {
    std::set<pid_t> threads;
    bool stale = false;
    bool missed = false;
  };

  void report_unreadable(pid_t pid, int64_t time_ns, std::vector<Observation>& out);

  Kernel& kernel_;
  pid_t ignored_;
  std::unordered_map<pid_t, Process> known_;
  bool said_unreadable_ = false;
};

}  // namespace telltale::sensors
