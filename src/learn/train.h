#pragma once

#include <vector>

#include "learn/groundwork.h"
#include "models/model.h"

namespace telltale {

struct Training {
  Model model;
  std::vector<Trial> trials;
};

/// Chooses events, a window and features, then a kind, by cross-validation inside `dataset`;
/// calibrates on the same held-out margins; and fits the winner to everything. The same data and
/// options give the same model, on any number of threads.
Training train(const Dataset& dataset, const TrainOptions& options);

/// The same from the choice of a kind on.
Training train(const Groundwork& ground, const TrainOptions& options);

/// The learners that `options` can use.
std::span<const Kind> kinds_for(const TrainOptions& options);

/// The kind of that name among those that `options` can use. Throws if there is none.
const Kind& kind_named(std::string_view name, const TrainOptions& options);

}  // namespace telltale
