#pragma once

#include "learn/examples.h"
#include "models/linear.h"

namespace telltale {

/// Logistic regression on standardised features, by liblinear. The margin is log-odds.
/// `cost` is liblinear's C: the lower, the more the weights shrink.
Linear fit_logistic(const Examples& examples, double cost);

}  // namespace telltale
