#pragma once

#include <string>
#include <vector>

#include "learn/dataset.h"
#include "learn/options.h"

namespace telltale {

/// Chooses events one by one, each time the one with which a quick forest does best on held-out
/// data. So a near copy of a chosen event gains nothing, and one that only matters in a ratio to a
/// chosen event is found (the wrapper method of Kohavi and John).
std::vector<std::string> select_forward(const Dataset& dataset, const TrainOptions& options,
                                        size_t most);

}  // namespace telltale
