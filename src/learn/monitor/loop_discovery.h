#pragma once

#include <vector>

#include "learn/monitor/takes.h"

namespace telltale {

/// Annotates the takes of programs that `is_wanted` marks, by the lines in their spectra.
void discover_loops(Corpus& corpus, const FramePlan& plan, const std::vector<bool>& is_wanted);

}  // namespace telltale
