#pragma once

#include <cstdint>

#include "learn/examples.h"
#include "models/linear.h"

namespace telltale {

/// Logistic regression by LogitBoost (Friedman, Hastie and Tibshirani), as in Landwehr, Hall and
/// Frank, "Logistic Model Trees", and Weka's SimpleLogistic. Each round adds the line through one
/// feature that fits best, and cross-validation chooses the number of rounds, so features that do
/// not help get no weight. The margin is log-odds.
Linear fit_logit_boost(const Examples& examples, uint64_t seed, size_t folds = 5);

}  // namespace telltale
