#pragma once

#include <cmath>

#include "sensors/kernel/kernel.h"
#include "sensors/observations.h"

namespace telltale::sensors {

inline int64_t period_ns_at(double hz) { return hz > 0 ? std::llround(kSecondNs / hz) : 0; }

/// The highest sample rate that the kernel allows now. It lowers this by itself when its
/// interrupts take too long.
double highest_sample_hz(Kernel& kernel);

/// Returns `hz`; or, with a `Trouble`, the highest rate allowed.
double allowed_sample_hz(Kernel& kernel, double hz, std::vector<Observation>& out);

}  // namespace telltale::sensors
