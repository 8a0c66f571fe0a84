#pragma once

#include "learn/examples.h"
#include "models/table_sum.h"

namespace telltale {

inline constexpr double kHoltesLeastRows = 6;

/// 1R (Holte, "Very Simple Classification Rules Perform Well on Most Commonly Used Datasets"): the
/// one feature whose ranges make the fewest errors. Each range but the last holds at least
/// `least_rows` of the class that it names. The margin is a range's log-odds.
TableSum fit_one_rule(const Examples& examples, double least_rows = kHoltesLeastRows);

}  // namespace telltale
