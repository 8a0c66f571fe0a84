#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "features/features.h"
#include "features/plan.h"
#include "learn/dataset.h"
#include "learn/examples.h"

namespace telltale {

/// The feature vectors of one run, with their labels.
struct RunWindows {
  Features features;
  std::vector<Label> labels;
  bool malicious = false;
  uint64_t group = 0;  ///< The same for all runs of a program.
};

/// A window answers for the rows that no earlier window has reached. These are the edges of those
/// stretches: one more than there are windows.
std::vector<size_t> answered_rows(const Frame& frame, std::span<const Window> windows);

/// One for each run. Left out are windows in which nothing was counted, and exact copies among
/// the whole runs of a program.
std::vector<RunWindows> extract_windows(const Dataset& dataset, const FeaturePlan& plan);

/// The same windows with only those features.
std::vector<RunWindows> keep_features(const std::vector<RunWindows>& runs,
                                      std::span<const uint32_t> features);

bool starts_with_any(std::string_view channel, const std::vector<std::string>& prefixes);

/// Makes every feature missing that reads a channel whose name starts with one of `prefixes`.
void hide_channels(std::vector<RunWindows>& runs, const Graph& graph,
                   const std::vector<std::string>& prefixes);

/// Says whether a window of a run is an example, and if so whether a positive one.
using ExampleRule = std::function<std::optional<bool>(size_t run, Label label)>;

/// The chosen windows, thinned evenly to about `most_per_class` of each class.
Examples gather_examples(const std::vector<RunWindows>& runs, size_t most_per_class,
                         const ExampleRule& rule);

}  // namespace telltale
