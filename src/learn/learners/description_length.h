#pragma once

#include <cstddef>

#include "learn/trees/splitter.h"

// The bits that it takes to send a set of rules, and then the rows that it gets wrong (Quinlan,
// "MDL and Categorical Theories (Continued)").
namespace telltale {

/// For a rule of some `conditions` out of those `possible`. It is halved, since many are redundant.
double rule_bits(size_t conditions, double possible);

/// For the errors of rules that should cover the `target` weight and nothing else.
double exception_bits(Sums covered, Sums uncovered);

}  // namespace telltale
