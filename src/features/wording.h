#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "features/graph.h"

namespace telltale {

/// A feature in words: "median of cache-misses per instructions".
std::string feature_name(const Graph& graph, size_t feature);

/// The same for a feature of a single step, which has nothing to average.
std::string step_feature_name(const Graph& graph, size_t feature);

/// The signals or events that a feature is computed from, each once.
std::vector<std::string> feature_channels(const Graph& graph, size_t feature);

/// A feature's value in the units that its name gives. Models work on logarithms; people do not.
double natural_value(const Graph& graph, size_t feature, double value);

}  // namespace telltale
