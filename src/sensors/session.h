#pragma once

#include "sensors/coverage.h"
#include "sensors/sensor.h"

namespace telltale::sensors {

/// The parts of a `Sensor`, and the schedule that they run on.
class Session {
 public:
  Session(const Target& target, const SensorOptions& options, Kernel& kernel);

  bool poll(int64_t wait_ns, std::vector<Observation>& out);
  bool look_closely(pid_t pid, double hz);

 private:
  friend class telltale::Sensor;

  TimerPlan plan_timers(const SensorOptions& options);
  bool sleep(int64_t wait_ns);
  void check_health();
  void check_timers();
  void check_subject();

  Kernel& kernel_;
  /// Observations that come from us and not from a ring. They take the time of the next `poll`.
  std::vector<Observation> notices_;
  bool sees_kernel_;
  double sample_hz_;
  int64_t interval_ns_;
  std::vector<int> first_cpus_;
  std::vector<Event> events_;
  Subject subject_;
  Timers timers_;
  Counters counters_;
  Sampler sampler_;
  Coverage coverage_;

  std::vector<CountedEvent> event_names_;
  std::vector<CountedEvent> sample_event_names_;
  std::vector<pollfd> wakers_;
  int64_t start_ns_ = 0;
  int64_t next_counts_ns_ = INT64_MAX;
  int64_t next_check_ns_ = 0;
  bool timers_starved_ = false;
  int checks_without_command_ = 0;
  bool ended_ = false;
};

}  // namespace telltale::sensors
