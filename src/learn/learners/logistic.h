#pragma once

#include "learn/examples.h"
#include "models/linear.h"

namespace telltale {

/// Logistic regression: on standardised features, it minimises |w|² / 2 + cost × the sum of the log
/// losses, by L-BFGS (Liu and Nocedal). On wide, dense data that is several times faster than
/// liblinear. The margin is log-odds.
Linear fit_logistic(const Examples& examples, double cost);

}  // namespace telltale
