#pragma once

#include <cstdint>

#include "learn/examples.h"
#include "models/perceptron.h"

namespace telltale {

/// A multilayer perceptron of 32 sigmoid units, by backpropagation (Rumelhart, Hinton and Williams)
/// of the cross-entropy. It takes Adam's steps (Kingma and Ba) on small batches, with weight decay
/// and a rate that falls to zero. The margin is log-odds.
Perceptron fit_perceptron(const Examples& examples, uint64_t seed);

}  // namespace telltale
