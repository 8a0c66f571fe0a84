#pragma once

#include "learn/examples.h"
#include "models/rule_list.h"

namespace telltale {

/// PART (Frank and Witten, "Generating Accurate Rule Sets Without Global Optimization"). It grows
/// a C4.5 tree, purer branch first, only until it meets a subtree that pruning would keep. The
/// heaviest leaf becomes a rule, its rows are set aside, and the next tree starts afresh.
RuleList fit_part(const Examples& examples);

}  // namespace telltale
