#pragma once

#include <cstdint>

#include "learn/examples.h"
#include "models/rule_list.h"

namespace telltale {

/// RIPPER (Cohen, "Fast Effective Rule Induction"), which Weka calls JRip. Rules for the rarer
/// class are grown on two thirds of the rows and pruned on the rest, until they cost more bits than
/// they save. Each of the `optimisations` then sets every rule against a replacement and a
/// revision. A missing value meets no condition.
RuleList fit_ripper(const Examples& examples, uint64_t seed, int optimisations = 2);

}  // namespace telltale
