#pragma once

#include <cstdint>
#include <vector>

#include "learn/examples.h"

namespace telltale {

/// The features that move a small boosted model most, in their own order. Boosting fits what the
/// features before have left, so few of them say the same thing.
std::vector<uint32_t> shortlist_features(const Examples& examples, size_t count, uint64_t seed);

}  // namespace telltale
