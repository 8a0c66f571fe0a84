#pragma once

#include <vector>

namespace telltale::simulate {

/// For each of several kernels, how long each iteration took, relative to the usual one.
using Timings = std::vector<std::vector<float>>;

/// Runs the inner loops of MiBench's bitcount, basicmath and sha on this processor for about a
/// second in all, with whatever interrupts and neighbours it has.
Timings measure_timings();

}  // namespace telltale::simulate
