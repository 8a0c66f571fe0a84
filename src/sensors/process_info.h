#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "sensors/kernel/kernel.h"

namespace telltale {

/// What identifies a process without giving away its secrets. A field is empty if unknown.
struct ProcessInfo {
  std::string executable;
  std::string container;
  std::string cgroup;
};

ProcessInfo describe_process(pid_t pid, sensors::Kernel& kernel = sensors::linux_kernel());

/// The id that Docker, containerd, CRI-O or Podman, or the name that LXC, put in a process's
/// `/proc/PID/cgroup`. Empty outside containers.
std::string container_in(std::string_view cgroup_file);

/// The path in that file: of the unified hierarchy or, where that is unused, of another.
std::string cgroup_in(std::string_view cgroup_file);

}  // namespace telltale
