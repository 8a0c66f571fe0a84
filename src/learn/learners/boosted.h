#pragma once

#include <cstdint>

#include "learn/examples.h"
#include "models/tree_ensemble.h"

namespace telltale {

struct BoostSettings {
  size_t trees = 300;
  int depth = 6;
  double learning_rate = 0.07;
  double row_share = 0.8;      ///< Drawn for each tree.
  double feature_share = 0.2;  ///< Drawn for each node.
  bool increasing = false;     ///< No feature may lower the margin by rising.
  uint64_t seed = 0;
};

/// Gradient-boosted trees on the logistic loss, with Newton steps (Friedman; Chen and Guestrin).
/// The margin is log-odds.
TreeEnsemble fit_boosted(const Examples& examples, const BoostSettings& settings);

}  // namespace telltale
