#pragma once

#include <cstdint>
#include <vector>

#include "learn/trees/class_counts.h"

namespace telltale {

struct Discretisation {
  std::vector<uint8_t> last_bins;  ///< Of each range but the last, in order.
  double gain = 0;                 ///< What the ranges tell of the class, in nats times rows.
};

/// Cuts a feature where the entropy of the classes falls most, and each part again, for as long as
/// a cut saves more bits than it costs (Fayyad and Irani, "Multi-Interval Discretization of
/// Continuous-Valued Attributes for Classification Learning").
Discretisation discretise(const BinCounts& counts);

}  // namespace telltale
