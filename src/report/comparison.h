#pragma once

#include <string>

#include "evaluate/comparison.h"

namespace telltale {

inline double accuracy_of(const Contender& one) { return one.evaluation.metrics.balanced_accuracy; }

/// A line for each contender.
std::string comparison_json(const Comparison& comparison);
std::string comparison_csv(const Comparison& comparison);
std::string comparison_text(const Comparison& comparison);

/// "1 counter", "4 counters"
std::string counters_text(size_t counters);
/// "jrip, 4 counters"
std::string name_of(const Contender& one);

}  // namespace telltale
