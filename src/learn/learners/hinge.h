#pragma once

#include <cstdint>

#include "learn/examples.h"
#include "models/linear.h"

// Two ways to the linear support vector machine: on standardised features, they minimise
// |w|² / 2 + cost × the sum of the hinge losses. The bias is free.
namespace telltale {

/// By stochastic gradient descent, with steps that shrink as in Pegasos (Shalev-Shwartz, Singer and
/// Srebro), and the later half of them averaged.
Linear fit_sgd(const Examples& examples, double cost, uint64_t seed);

/// By sequential minimal optimisation (Platt), which solves the dual problem for two rows at a
/// time. It ends when no pair is out of order (Keerthi, Shevade, Bhattacharyya and Murthy), or
/// after a fixed amount of work. It keeps the weights and needs no kernel, unlike libsvm, so a step
/// costs the same however many rows there are.
Linear fit_smo(const Examples& examples, double cost, uint64_t seed);

}  // namespace telltale
