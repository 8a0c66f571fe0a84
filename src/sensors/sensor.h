#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sensors/kernel/kernel.h"
#include "sensors/observations.h"
#include "sensors/options.h"
#include "sensors/process_info.h"

namespace telltale {

namespace sensors {
class Session;
}

/// An event as it is really counted.
struct CountedEvent {
  std::string name;  ///< Canonical, with `:u` if only user mode is counted.
  std::string unit;  ///< "ms" for clocks, otherwise empty.
};

/// Measures one target through perf events. Not for use from several threads at once.
class Sensor {
 public:
  /// Opens everything, and only then lets a command run. An event that this processor lacks is
  /// no error: it stays uncounted, and the first `poll` says so.
  Sensor(const Target& target, const SensorOptions& options,
         sensors::Kernel& kernel = sensors::linux_kernel());
  /// Kills a command that still runs, as does the death of the thread that made the sensor.
  ~Sensor();

  /// Sleeps for `wait`, or until the target ends, a signal arrives, counts are due or a busy buffer
  /// is half full. Appends what happened in order of time; returns false with the last of it.
  bool poll(std::chrono::milliseconds wait, std::vector<Observation>& out);

  /// Samples all threads of one process at `hz`, in place of its ordinary samples. Returns false,
  /// and leaves the ordinary samples as they are, if the process has gone or resources are short.
  bool look_closely(pid_t pid, double hz);
  /// Ends `look_closely`. A process that exits needs no such call.
  void look_away(pid_t pid);

  int64_t start_ns() const;
  /// If not, time in the kernel yields neither samples nor counts.
  bool sees_kernel() const;
  /// The timer's real rate, which the kernel may hold below the one asked for.
  double sample_hz() const;
  /// What `Counts::values` and `TimerSample::counts` hold: those of the options, without repeats.
  const std::vector<CountedEvent>& events() const;
  const std::vector<CountedEvent>& sample_events() const;

  /// 0 unless the target is a command.
  pid_t command_pid() const;
  /// Once the command has ended: its exit code, or 128 plus the signal that killed it.
  std::optional<int> exit_status() const;
  /// Passes a signal on to the command, if there is one and it still runs.
  void signal_command(int signal);

 private:
  std::unique_ptr<sensors::Session> session_;
};

/// What `TimerSample::registers` holds on this architecture.
std::span<const std::string_view> register_names();

}  // namespace telltale
