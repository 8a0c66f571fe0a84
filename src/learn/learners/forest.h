#pragma once

#include <cstdint>

#include "learn/examples.h"
#include "models/tree_ensemble.h"

// Averages of independent trees. The margin is their mean vote, less one half.
namespace telltale {

struct ForestSettings {
  size_t trees = 200;
  int depth = 64;
  /// Of all trees together. To keep within it, there are fewer trees, and large ones are pruned.
  size_t most_nodes = SIZE_MAX;
  uint64_t seed = 0;
};

/// Breiman's random forest: the best thresholds, on a bootstrap of the rows.
TreeEnsemble fit_forest(const Examples& examples, const ForestSettings& settings);

/// Geurts's extra trees: random thresholds, on all rows.
TreeEnsemble fit_extra_trees(const Examples& examples, const ForestSettings& settings);

}  // namespace telltale
