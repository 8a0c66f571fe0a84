#pragma once

#include "learn/examples.h"
#include "models/linear.h"

namespace telltale {

/// Ridge logistic regression whose weights may not be negative, by coordinate descent.
Linear fit_nonnegative_logistic(const Examples& examples, double cost);

/// The construction of Islam, Omidi and Khasawneh: an ordinary logistic regression that loses its
/// negative weights afterwards.
Linear fit_positive_weights(const Examples& examples, double cost);

}  // namespace telltale
