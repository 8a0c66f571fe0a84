#pragma once

#include <cstdint>

#include "sensors/events/event.h"

// A workload with known effects, to check counters against before trusting them.

namespace telltale::sensors {

/// The least number of instructions that the workload takes.
inline constexpr uint64_t kKnownWorkSteps = 1 << 18;

/// Reads and writes 4 MiB in scattered order, which misses in every level of cache.
void do_known_work();

/// What the event counts for that work; 0 if it cannot be counted.
uint64_t count_known_work(Kernel& kernel, const Event& event);

}  // namespace telltale::sensors
