#pragma once

#include "features/wording.h"

namespace telltale {

/// Whether a model sees the logarithm of what a feature's name says.
inline bool is_on_log_scale(const Graph& graph, size_t feature) {
  return natural_value(graph, feature, 1) != 1;
}

}  // namespace telltale
