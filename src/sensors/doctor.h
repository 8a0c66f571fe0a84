#pragma once

#include <string>
#include <vector>

#include "sensors/kernel/kernel.h"

namespace telltale {

struct Check {
  std::string name;
  bool ok = false;
  std::string detail;
  std::string fix;  ///< The smallest change that would make it pass; empty if it does.
};

/// What this user can measure on this host. It measures only the calling thread.
std::vector<Check> diagnose_host(sensors::Kernel& kernel = sensors::linux_kernel());

/// Those of the L1, L2 and last-level miss events, `instructions` and `cycles`, in that order,
/// that really count on this processor. Empty without a PMU.
std::vector<std::string> cache_miss_events(sensors::Kernel& kernel = sensors::linux_kernel());

}  // namespace telltale
