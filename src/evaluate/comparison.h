#pragma once

#include <string>
#include <vector>

#include "evaluate/evaluation.h"
#include "evaluate/hardware_cost.h"

namespace telltale {

struct ComparisonOptions {
  std::vector<std::string> kinds;  ///< By default, all but those of sequences.
  /// Numbers of counters; 0 is all. Those that the data has no more events than count as all.
  /// By default all, 8, 4, 2 and 1; without labels to rank events by, only all.
  std::vector<size_t> budgets;
  /// If set, models run in integers, and this gives the cost of the first fold's, on its test runs.
  std::function<HardwareCost(const Model&, const std::vector<Recording>&)> hardware_cost;
};

/// One kind with one budget of counters.
struct Contender {
  std::string kind;
  size_t counters = 0;
  Evaluation evaluation;  ///< What `cross_validate` gives with the same options.
  double score_ns = 0;    ///< For one window's features, one at a time.
  double model_bytes = 0;
  std::vector<std::string> events;  ///< Those chosen in the most folds; empty if all are used.
  std::optional<HardwareCost> hardware;
};

struct Comparison {
  size_t events = 0;
  std::vector<Contender> contenders;         ///< By falling budget, then in the order of the kinds.
  std::optional<std::vector<Doubt>> doubts;  ///< If the data was audited.
};

/// Evaluates each kind at each budget, on the same folds, events and features.
Comparison compare(const Dataset& dataset, const FoldOptions& split, const TrainOptions& training,
                   const ComparisonOptions& options);

}  // namespace telltale
