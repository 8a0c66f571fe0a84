#pragma once

#include <set>

#include "sensors/counters.h"
#include "sensors/sampling/sampler.h"
#include "sensors/subject.h"

namespace telltale::sensors {

/// Puts timers and counters wherever the subject can run, and keeps them there as CPUs come and go.
class Coverage {
 public:
  Coverage(Kernel& kernel, const Subject& subject, Timers& timers, Counters& counters)
      : kernel_(kernel), subject_(subject), timers_(timers), counters_(counters) {}

  void attach(std::vector<int> cpus, std::vector<Observation>& out);

  /// Appends a `Trouble` for each change. Returns whether a CPU was added.
  bool follow_cpus(const Processes& processes, std::vector<Observation>& out);

 private:
  void attach_process(std::vector<Observation>& out);
  void attach_threads(std::span<const pid_t> threads, Start start);
  void attach_cpus(std::span<const int> cpus);
  void extend_tasks_to(int cpu, const Processes& processes);

  Kernel& kernel_;
  const Subject& subject_;
  Timers& timers_;
  Counters& counters_;
  std::vector<int> online_;
  std::set<int> covered_;  ///< The CPUs that tasks have timers for, which outlast going offline.
};

}  // namespace telltale::sensors
