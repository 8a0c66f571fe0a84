#pragma once

#include "learn/examples.h"
#include "models/linear.h"

// Linear learners on standardised features, by liblinear. `cost` is its C: the lower, the more the
// weights shrink.
namespace telltale {

/// The margin is log-odds.
Linear fit_logistic(const Examples& examples, double cost);

/// A support vector machine with the squared hinge loss.
Linear fit_linear_svm(const Examples& examples, double cost);

}  // namespace telltale
