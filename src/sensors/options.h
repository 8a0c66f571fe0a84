#pragma once

#include <sys/types.h>

#include <string>
#include <utility>
#include <vector>

namespace telltale {

/// What to watch. A command or process includes its threads and the processes that it starts.
struct Target {
  enum class Kind { kCommand, kProcess, kCgroup, kAllCpus };

  static Target command(std::vector<std::string> argv) {
    return {.kind = Kind::kCommand, .argv = std::move(argv)};
  }
  static Target process(pid_t pid) { return {.kind = Kind::kProcess, .pid = pid}; }
  /// A folder, or a name below the cgroup mount.
  static Target cgroup(std::string path) {
    return {.kind = Kind::kCgroup, .path = std::move(path)};
  }
  static Target all_cpus() { return {.kind = Kind::kAllCpus}; }

  /// Whether events follow tasks, as opposed to staying on CPUs.
  bool follows_tasks() const { return kind == Kind::kCommand || kind == Kind::kProcess; }

  Kind kind = Kind::kCommand;
  std::vector<std::string> argv = {};
  pid_t pid = 0;
  std::string path = {};

  bool operator==(const Target&) const = default;
};

struct SensorOptions {
  /// Timer samples for each second of processor time; 0 for no timer.
  double sample_hz = 250;
  /// Counted over the whole target, and reported every `interval_s`.
  std::vector<std::string> events = {};
  double interval_s = 0.1;
  /// Read with each timer sample, which ties them to a process. At most `kMaxSampleEvents`.
  std::vector<std::string> sample_events = {};
  bool registers = false;
  bool stack = false;
  /// Leaves out kernel mode even with the right to see it, as an ordinary user would measure.
  bool user_only = false;
  bool command_output_to_stderr = true;

  bool operator==(const SensorOptions&) const = default;
};

}  // namespace telltale
