#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "recording/live.h"
#include "sensors/sensor.h"
#include "watch/codes.h"
#include "watch/descriptors.h"
#include "watch/origin.h"
#include "watch/starvation.h"
#include "watch/visibility.h"

namespace telltale {

class CodeMap;

/// A sensor whose addresses are turned into code while the processes still have it mapped.
class LiveSource {
 public:
  /// Ticks keep their registers only if the options ask, and only where they are dense.
  LiveSource(const Target& target, const SensorOptions& options);
  ~LiveSource();

  const live::Header& header() const { return header_; }
  Sensor& sensor() { return sensor_; }

  /// Waits as `Sensor::poll` does, and replaces `events`. False once the target has ended.
  bool poll(std::chrono::milliseconds wait, std::vector<live::Event>& events);
  live::End end() const;

  /// The busy processes that gave few samples for their processor time since the last call, as
  /// those in system calls do when only user mode is sampled.
  std::vector<std::pair<pid_t, Visibility::Sight>> hardly_seen();
  /// Those that have begun or ceased to be often scheduled and yet hardly sampled.
  std::vector<std::pair<pid_t, bool>> starved() { return std::exchange(starved_, {}); }

 private:
  struct Process {
    std::string name;
    std::string executable;
    bool introduced = false;  ///< Most never get a sample, and are never mentioned.
    Visibility visibility;
    Starvation starvation;
    Descriptors descriptors;
  };

  void take(const TimerSample& sample, std::vector<live::Event>& events);
  void take(const Mapping& mapping, std::vector<live::Event>& events);
  void take(const Fork& fork, std::vector<live::Event>& events);
  void take(const Exec& exec, std::vector<live::Event>& events);
  void take(const Exit& exit, std::vector<live::Event>& events);
  void take(const Counts& counts, std::vector<live::Event>& events);
  void take(const Trouble& trouble, std::vector<live::Event>& events);
  void add_code(const TimerSample& sample, Descriptors& descriptors, live::Tick& tick);
  void forget(pid_t pid, int64_t time_ns, std::vector<live::Event>& events);
  void check_visibility(std::vector<live::Event>& events);
  void tell_time(std::vector<live::Event>& events);
  void forget_the_dead(std::vector<live::Event>& events);
  int64_t since_start(int64_t time_ns) const;

  std::unique_ptr<CodeMap> code_;
  Codes codes_;
  Sensor sensor_;
  live::Header header_;
  Calendar calendar_;
  std::unordered_map<pid_t, Process> processes_;
  std::vector<Observation> observations_;
  std::vector<pid_t> presumed_dead_;
  std::vector<std::pair<pid_t, Visibility::Sight>> hardly_seen_;
  std::vector<std::pair<pid_t, bool>> starved_;
  int64_t visibility_checked_ns_ = 0;
  int64_t time_told_ns_ = 0;
  bool traces_throughout_;
  bool exits_may_be_lost_ = false;
};

}  // namespace telltale
