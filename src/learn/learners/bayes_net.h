#pragma once

#include "learn/examples.h"
#include "models/table_sum.h"

namespace telltale {

/// A Bayesian network over discretised features, each a child of the class. K2 (Cooper and
/// Herskovits, "A Bayesian Method for the Induction of Probabilistic Networks from Data") takes the
/// features from the most telling down, and gives each the earlier one as a second parent that
/// makes the data likeliest, if any does. So features that repeat each other count about once.
///
/// The margin is the logarithm of the likelihood ratio. A missing value adds nothing, and its
/// children do without it.
TableSum fit_bayes_net(const Examples& examples);

}  // namespace telltale
