#pragma once

#include <string>
#include <vector>

#include "learn/calibrate.h"
#include "learn/dataset.h"
#include "learn/options.h"
#include "models/model.h"

namespace telltale {

/// One thing that was tried.
struct Trial {
  std::string features;
  std::string kind;
  Fitness fitness;
  bool chosen = false;
};

struct Training {
  Model model;
  std::vector<Trial> trials;
};

/// Chooses a window and features, then a kind, by cross-validation inside `dataset`; calibrates on
/// the same held-out margins; and fits the winner to everything. The same data and options give
/// the same model, on any number of threads.
Training train(const Dataset& dataset, const TrainOptions& options);

}  // namespace telltale
