#pragma once

#include <string_view>

#include "sensors/kernel/kernel.h"

// Facts about the machine, from /proc and /sys.

namespace telltale::sensors {

std::optional<int64_t> read_number(Kernel& kernel, const std::string& path);

/// The sysctl `kernel.NAME`.
std::optional<int64_t> kernel_setting(Kernel& kernel, std::string_view name);

/// A field of `/proc/PROCESS/status`, or empty.
std::string status_field(Kernel& kernel, std::string_view process, std::string_view name);

/// Reads a list such as `0-2,4`. Empty if the file is missing or malformed.
std::vector<int> read_cpu_list(Kernel& kernel, const std::string& path);

/// In ascending order. Throws if they cannot be read.
std::vector<int> online_cpus(Kernel& kernel);

/// In ascending order; none if the process has gone.
std::vector<pid_t> threads_of(Kernel& kernel, pid_t pid);

/// The hierarchy of cgroups that perf events follow, or empty if none is mounted.
std::string cgroup_mount(Kernel& kernel);

/// The folder that lists the tracepoints. Throws if none can be read.
std::string tracepoint_folder(Kernel& kernel);

/// Makes room for `count` more descriptors by raising our own soft limit. Throws if the hard limit
/// is too low.
void reserve_descriptors(Kernel& kernel, size_t count);

}  // namespace telltale::sensors
