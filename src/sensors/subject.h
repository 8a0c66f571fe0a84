#pragma once

#include "sensors/kernel/kernel.h"
#include "sensors/options.h"

namespace telltale::sensors {

/// A target that has been found or, if it is a command, made and held before `exec`.
class Subject {
 public:
  /// Throws if there is no such thing.
  Subject(Kernel& kernel, const Target& target, bool command_output_to_stderr);

  bool follows_tasks() const { return pid_ != 0; }
  /// Of a command or process; otherwise 0.
  pid_t pid() const { return pid_; }
  /// Null for other targets.
  Command* command() const { return command_.get(); }
  /// The place that covers a cgroup's, or everyone's, use of that CPU.
  Place on_cpu(int cpu) const { return {.cpu = cpu, .cgroup_fd = cgroup_.get()}; }

  /// Becomes readable when the process ends; negative if there is no such descriptor.
  int exit_fd() const { return exit_.get(); }
  bool has_ended(bool exit_fd_is_ready) const;

 private:
  void find_process(pid_t pid);
  void find_cgroup(const std::string& path);

  Kernel& kernel_;
  pid_t pid_ = 0;
  std::unique_ptr<Command> command_;
  Descriptor exit_;
  Descriptor cgroup_;
  std::string folder_;  ///< Of a process or cgroup: it goes when they do.
};

}  // namespace telltale::sensors
