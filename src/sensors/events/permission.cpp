#include "sensors/events/permission.h"

#include <fmt/core.h>

#include "sensors/kernel/fields.h"
#include "sensors/kernel/host.h"

namespace telltale::sensors {
namespace {

constexpr int kCapSysAdmin = 21;
constexpr int kCapPerfmon = 38;
/// Levels above this exist only in the kernels of Debian, Ubuntu and Android.
constexpr int kHighestMainlineLevel = 2;

struct Need {
  std::string_view action;
  int level;  ///< The highest perf_event_paranoid that allows it without a capability.
};

Need need_of(Access access) {
  switch (access) {
    case Access::kOwnUserMode:
      return {"use perf events", 2};
    case Access::kOtherProcess:
      return {"watch that process", 2};
    case Access::kKernelMode:
      return {"measure kernel mode", 1};
    case Access::kAllCpus:
      break;
  }
  return {"watch whole CPUs or cgroups", 0};
}

std::string set_level(int level) {
  return fmt::format("sudo sysctl kernel.perf_event_paranoid={}", level);
}

std::string grant(Kernel& kernel, std::string_view capabilities) {
  const std::string program = kernel.read_link("/proc/self/exe");
  return fmt::format("sudo setcap {}+ep {}", capabilities, program.empty() ? "PROGRAM" : program);
}

}  // namespace

Error explain_denial(Kernel& kernel, Access access) {
  const Need need = need_of(access);
  const int64_t level = kernel_setting(kernel, "perf_event_paranoid").value_or(2);
  const auto held = integer_in<uint64_t>(status_field(kernel, "self", "CapEff"), 16).value_or(0);
  const bool admin = held >> kCapSysAdmin & 1;
  const bool perfmon = admin || (held >> kCapPerfmon & 1);
  const auto denied = [&](std::string_view reason, std::string fix) {
    return Error(fmt::format("no permission to {}: {}", need.action, reason), std::move(fix));
  };

  if (level > kHighestMainlineLevel && !admin) {
    return denied(fmt::format("kernel.perf_event_paranoid is {}, a level that Debian and Ubuntu "
                              "patch in, which admits only root",
                              level),
                  set_level(perfmon ? kHighestMainlineLevel : need.level));
  }
  if (level > need.level && !perfmon) {
    return denied(fmt::format("kernel.perf_event_paranoid is {}", level),
                  fmt::format("grant CAP_PERFMON ({}), or allow every user ({})",
                              grant(kernel, "cap_perfmon"), set_level(need.level)));
  }
  if (access == Access::kOtherProcess && !admin) {
    return denied("it belongs to another user, or may not be traced",
                  "run as its owner, or: " + grant(kernel, "cap_perfmon,cap_sys_ptrace"));
  }
  if (status_field(kernel, "self", "Seccomp") == "2") {
    return denied("a seccomp filter probably blocks perf_event_open",
                  "allow that call: --cap-add PERFMON for a container, "
                  "SystemCallFilter=perf_event_open for a service");
  }
  return denied("a security module forbids it, or this is a user namespace",
                "run on the host, and look for SELinux, AppArmor or lockdown denials in dmesg");
}

}  // namespace telltale::sensors
