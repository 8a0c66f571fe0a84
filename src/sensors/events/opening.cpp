#include "sensors/events/opening.h"

#include <fmt/core.h>

#include <cerrno>
#include <ctime>

#include "base/error.h"
#include "sensors/events/cores.h"
#include "sensors/events/permission.h"
#include "sensors/kernel/host.h"

namespace telltale::sensors {
namespace {

bool is_denial(int error) { return error == EACCES || error == EPERM; }
bool is_gone(int error) { return error == ESRCH || error == ENODEV; }
bool is_unsupported(int error) {
  return error == ENOENT || error == EOPNOTSUPP || error == EINVAL || error == ENOSPC ||
         error == EBUSY;
}

bool is_denied_on_self(Kernel& kernel, Event::Mode mode) {
  return !kernel.open_event(attributes_of(kDummyCode, mode), kSelf, -1) && is_denial(errno);
}

/// Every denial has the same errno, so this asks for less to learn which one it was.
Access denied_access(Kernel& kernel, const perf_event_attr& attr, Place place) {
  if (place.tid == Place::kAny) return Access::kAllCpus;
  if (!attr.exclude_kernel && !may_see_kernel(kernel)) return Access::kKernelMode;
  return is_denied_on_self(kernel, Event::Mode::kUser) ? Access::kOwnUserMode
                                                       : Access::kOtherProcess;
}

Error explain_failure(Kernel& kernel, const perf_event_attr& attr, Place place) {
  const int error = errno;
  const std::string message = system_failure("perf_event_open", "cannot open an event").what();
  if (is_denial(error)) return explain_denial(kernel, denied_access(kernel, attr, place));
  if (place.cgroup_fd != Place::kAny && (error == EBADF || error == ENOENT)) {
    return Error("that folder is not a cgroup that perf events can follow",
                 fmt::format("name one below {}", cgroup_mount(kernel)));
  }
  if (error == ENOSYS) {
    return Error(message,
                 "use a kernel built with CONFIG_PERF_EVENTS, outside gVisor or qemu-user");
  }
  if (error == EMFILE) return Error(message, "raise the limit on open files: ulimit -n");
  return Error(message, "run `telltale doctor` to see what this host can measure");
}

}  // namespace

perf_event_attr attributes_of(EventCode code, Event::Mode mode) {
  perf_event_attr attr{};
  attr.size = sizeof attr;
  attr.type = code.type;
  attr.config = code.config;
  attr.config1 = code.config1;
  attr.config2 = code.config2;
  attr.exclude_user = mode == Event::Mode::kKernel;
  attr.exclude_kernel = mode == Event::Mode::kUser;
  attr.exclude_hv = mode != Event::Mode::kBoth;
  attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  // Events that share a group or a ring must also share a clock.
  attr.use_clockid = true;
  attr.clockid = CLOCK_MONOTONIC;
  return attr;
}

Descriptor open_essential(Kernel& kernel, const perf_event_attr& attr, Place place) {
  Descriptor event = kernel.open_event(attr, place, -1);
  if (!event && !is_gone(errno)) throw explain_failure(kernel, attr, place);
  return event;
}

Descriptor open_if_supported(Kernel& kernel, const perf_event_attr& attr, Place place,
                             int group_fd) {
  Descriptor event = kernel.open_event(attr, place, group_fd);
  if (!event && !is_gone(errno) && !is_unsupported(errno)) {
    throw explain_failure(kernel, attr, place);
  }
  return event;
}

void control_event(Kernel& kernel, const Descriptor& event, unsigned long request,
                   uintptr_t argument) {
  if (!kernel.control_event(event.get(), request, argument)) {
    throw system_failure("ioctl", "cannot set up a perf event");
  }
}

bool may_see_kernel(Kernel& kernel) { return !is_denied_on_self(kernel, Event::Mode::kBoth); }

Trouble uncounted(Kernel& kernel, const Event& event) {
  if (event.is_invisible()) {
    return {.message = fmt::format("{} is not counted: it happens only in kernel mode", event.name),
            .hint = may_see_kernel(kernel) ? "count it in both modes"
                                           : explain_denial(kernel, Access::kKernelMode).hint(),
            .event = event.name};
  }
  return {.message = fmt::format("{} is not counted: this machine does not support it", event.name),
          .hint = has_core_pmu(kernel)
                      ? "`perf list` shows the events that this processor has"
                      : "most virtual machines have no hardware counters; see `telltale doctor`",
          .event = event.name};
}

Trouble starved(Kernel& kernel, std::string_view what) {
  const bool watchdog = kernel_setting(kernel, "nmi_watchdog") == 1;
  return {.message = fmt::format("{} is not counted: no hardware counter is free", what),
          .hint = watchdog ? "count fewer events, or free the NMI watchdog's counter: "
                             "sudo sysctl kernel.nmi_watchdog=0"
                           : "count fewer events, or stop the other programs that use counters",
          .event = std::string(what)};
}

}  // namespace telltale::sensors
