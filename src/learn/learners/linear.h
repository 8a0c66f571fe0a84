#pragma once

#include "learn/examples.h"
#include "models/linear.h"

namespace telltale {

/// A support vector machine with the squared hinge loss on standardised features, by liblinear.
/// `cost` is its C: the lower, the more the weights shrink.
Linear fit_linear_svm(const Examples& examples, double cost);

}  // namespace telltale
