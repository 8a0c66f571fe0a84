#pragma once

#include "explain/explanation.h"
#include "report/html/markup.h"

namespace telltale {

/// Signals by steps, with the steps' weights above and the signals' weights beside.
Html heat_map(const Explanation& explanation, Window steps);

/// Where a step begins, for an axis: the cycle of a trace, else seconds, else the sample's number.
double axis_position(const Explanation& explanation, size_t edge);
std::string axis_title(const Explanation& explanation);

}  // namespace telltale
