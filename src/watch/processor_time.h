#pragma once

#include <sys/types.h>

#include <cstdint>
#include <ctime>

namespace telltale {

/// What a process has used so far; 0 if it has gone.
inline int64_t processor_time_ns(pid_t pid) {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
  return used.tv_sec * 1'000'000'000 + used.tv_nsec;
}

}  // namespace telltale
