#pragma once

#include "learn/examples.h"
#include "models/gaussians.h"

namespace telltale {

/// Naive Bayes with a normal curve for each feature and class (John and Langley, "Estimating
/// Continuous Distributions in Bayesian Classifiers"). The classes are taken as equally likely.
Gaussians fit_naive_bayes(const Examples& examples);

}  // namespace telltale
