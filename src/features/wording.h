#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "features/graph.h"

namespace telltale {

/// A feature in words: "median of cache-misses per instructions".
std::string feature_name(const Graph& graph, size_t feature);

/// The same for a feature of a single step, which has nothing to average.
std::string step_feature_name(const Graph& graph, size_t feature);

/// The signals or events that a feature is computed from, each once.
std::vector<std::string> feature_channels(const Graph& graph, size_t feature);

/// Whether a feature is of the motifs of all signals together, and so belongs to none of them.
bool reads_motifs(const Graph& graph, size_t feature);

/// A word for a natural value that only stands for "too large to show"; empty for a real one.
std::string_view stand_in_word(const Graph& graph, size_t feature, double natural);

/// A feature's value in the units that its name gives. Models work on logarithms; people do not.
double natural_value(const Graph& graph, size_t feature, double value);

/// Whether a model sees the logarithm of what a feature's name says.
bool is_on_log_scale(const Graph& graph, size_t feature);

}  // namespace telltale
