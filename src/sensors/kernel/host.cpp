#include "sensors/kernel/host.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "sensors/kernel/fields.h"

namespace telltale::sensors {
namespace {

/// Left free for the rest of the program: recordings, binaries and their symbols.
constexpr size_t kSpareDescriptors = 64;

}  // namespace

std::optional<int64_t> read_number(Kernel& kernel, const std::string& path) {
  return integer_in<int64_t>(kernel.read_file(path).value_or(""));
}

std::optional<int64_t> kernel_setting(Kernel& kernel, std::string_view name) {
  return read_number(kernel, fmt::format("/proc/sys/kernel/{}", name));
}

std::string status_field(Kernel& kernel, std::string_view process, std::string_view name) {
  const std::string file = kernel.read_file(fmt::format("/proc/{}/status", process)).value_or("");
  for (std::string_view lines = file; !lines.empty();) {
    std::string_view line = take_field(lines, '\n');
    if (take_field(line, ':') == name) return std::string(trim(line));
  }
  return {};
}

std::vector<int> read_cpu_list(Kernel& kernel, const std::string& path) {
  const std::string file = kernel.read_file(path).value_or("");
  std::vector<int> cpus;
  for (std::string_view ranges = trim(file); !ranges.empty();) {
    std::string_view range = take_field(ranges, ',');
    const auto first = integer_in<uint16_t>(take_field(range, '-'));
    const auto last = range.empty() ? first : integer_in<uint16_t>(range);
    if (!first || !last) return {};
    for (int cpu = *first; cpu <= *last; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
}

std::vector<int> online_cpus(Kernel& kernel) {
  const std::string path = "/sys/devices/system/cpu/online";
  std::vector<int> cpus = read_cpu_list(kernel, path);
  if (cpus.empty()) {
    throw Error(path + ": cannot read the list of CPUs", "mount sysfs: mount -t sysfs sysfs /sys");
  }
  return cpus;
}

std::vector<pid_t> threads_of(Kernel& kernel, pid_t pid) {
  std::vector<pid_t> threads;
  for (const std::string& name : kernel.list_folder(fmt::format("/proc/{}/task", pid))) {
    if (const auto tid = integer_in<pid_t>(name)) threads.push_back(*tid);
  }
  std::ranges::sort(threads);
  return threads;
}

std::string cgroup_mount(Kernel& kernel) {
  const std::string file = kernel.read_file("/proc/self/mounts").value_or("");
  std::string unified;
  for (std::string_view lines = file; !lines.empty();) {
    std::string_view line = take_field(lines, '\n');
    take_field(line, ' ');
    const std::string_view folder = take_field(line, ' ');
    const std::string_view type = take_field(line, ' ');
    // A version 1 mount takes the controller away from the unified hierarchy.
    if (type == "cgroup" && line.find("perf_event") != line.npos) return std::string(folder);
    if (type == "cgroup2" && unified.empty()) unified = folder;
  }
  return unified;
}

std::string tracepoint_folder(Kernel& kernel) {
  for (const char* mount : {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"}) {
    std::string folder = fmt::format("{}/events", mount);
    if (kernel.open_folder(folder)) return folder;
  }
  if (!kernel.open_folder("/sys/kernel/tracing") && errno == EACCES) {
    throw Error("this user may not read the list of tracepoints",
                "sudo mount -o remount,mode=750,gid=$(id -g) /sys/kernel/tracing");
  }
  throw Error("tracefs is not mounted", "sudo mount -t tracefs tracefs /sys/kernel/tracing");
}

void reserve_descriptors(Kernel& kernel, size_t count) {
  const size_t needed = kernel.list_folder("/proc/self/fd").size() + count + kSpareDescriptors;
  const rlimit limit = kernel.limit(RLIMIT_NOFILE);
  if (needed <= limit.rlim_cur) return;
  if (needed <= limit.rlim_max && kernel.set_limit(RLIMIT_NOFILE, {needed, limit.rlim_max})) return;
  throw Error(fmt::format("{} file descriptors are needed, {} of them for events; the limit is {}",
                          needed, count, limit.rlim_max),
              fmt::format("raise it (sudo prlimit --pid $$ --nofile={0}, or LimitNOFILE={0} for a "
                          "service), or count fewer events",
                          needed));
}

}  // namespace telltale::sensors
