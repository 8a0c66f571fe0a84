#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "learn/folds.h"

namespace telltale {

/// For each run of the named behaviours, adds copies in which it is only a part of each row, and
/// benign rows of the same fold are the rest. A model then has to find the behaviour by what it
/// adds, and not by what else its programs happened to do.
///
/// Needs rows that are groups of timer samples, since their channels mix as their time does.
void add_diluted_runs(Folds& folds, const std::vector<std::string>& behaviours, uint64_t seed);

}  // namespace telltale
