#pragma once

#include <poll.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/descriptor.h"

struct perf_event_attr;

namespace telltale::sensors {

inline constexpr int64_t kSecondNs = 1'000'000'000;

/// Where an event counts: in a thread, on a CPU, or in a thread or cgroup while on a CPU.
struct Place {
  static constexpr int kAny = -1;
  static constexpr pid_t kCallingThread = 0;

  pid_t tid = kAny;
  int cpu = kAny;
  int cgroup_fd = kAny;
};

/// The numbers by which `perf_event_open` knows an event.
struct EventCode {
  uint32_t type = 0;
  uint64_t config = 0;
  uint64_t config1 = 0;
  uint64_t config2 = 0;
};

/// A child process that waits before `exec`, so that events can be attached to it.
/// Destroying it kills the process.
class Command {
 public:
  virtual ~Command() = default;

  virtual pid_t pid() const = 0;
  /// Lets it run. Throws if the program cannot be started.
  virtual void release() = 0;
  virtual void signal(int number) = 0;
  /// Empty while it runs.
  virtual std::optional<int> exit_status() = 0;
};

/// All that the sensors ask of the machine, so that tests can stand in for it. As with system
/// calls, a failure is an empty or false result and a reason in `errno`.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual Descriptor open_event(const perf_event_attr& attr, Place place, int group_fd) = 0;
  /// One of the PERF_EVENT_IOC requests.
  virtual bool control_event(int fd, unsigned long request, uintptr_t argument) = 0;
  /// Returns how many words were read.
  virtual size_t read_event(int fd, std::span<uint64_t> words) = 0;
  virtual std::span<std::byte> map_ring(int fd, size_t bytes) = 0;
  virtual void unmap_ring(std::span<std::byte> memory) = 0;
  /// An event that this processor's vendor named.
  virtual std::optional<EventCode> vendor_event(const std::string& name) = 0;

  virtual int64_t now_ns() = 0;
  /// Returns early if a descriptor is ready or a signal is handled.
  virtual void wait(std::span<pollfd> descriptors, int64_t timeout_ns) = 0;

  virtual std::optional<std::string> read_file(const std::string& path) = 0;
  virtual std::string read_link(const std::string& path) = 0;
  virtual std::vector<std::string> list_folder(const std::string& path) = 0;
  virtual Descriptor open_folder(const std::string& path) = 0;

  virtual rlimit limit(int resource) = 0;
  virtual bool set_limit(int resource, rlimit value) = 0;

  virtual pid_t own_pid() = 0;
  /// Throws if no process can be made.
  virtual std::unique_ptr<Command> hold_command(const std::vector<std::string>& argv,
                                                bool output_to_stderr) = 0;
  /// Becomes readable when the process ends. Needs Linux 5.3.
  virtual Descriptor watch_exit(pid_t pid) = 0;
};

/// The running kernel.
Kernel& linux_kernel();

}  // namespace telltale::sensors
