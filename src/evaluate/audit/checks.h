#pragma once

#include <optional>
#include <span>
#include <vector>

#include "evaluate/audit/audit.h"
#include "evaluate/metrics.h"
#include "learn/windows.h"

// The audit's checks, and what they share. Private to the audit.
namespace telltale::checks {

struct Exhibit {
  const Dataset& dataset;  ///< All of it.
  FoldOptions split;       ///< As the user asked.
  const TrainOptions& training;
  Dataset sample;  ///< Few enough runs to learn from many times.
  Folds folds;     ///< Of the sample, split as by default.
  /// The richest features that training would try.
  FeaturePlan plan;
  /// Of those that it would try, the fewest that sum up a run; nothing if those are the richest.
  std::optional<FeaturePlan> plain_plan;
  /// The simplest features of a single step.
  FeaturePlan step_plan;

  std::vector<RunWindows> windows(const Folds& of, const FeaturePlan& with) const;
};

using Doubts = std::vector<Doubt>;

Doubts duplicates(const Exhibit& exhibit);
Doubts random_rows(const Exhibit& exhibit);
Doubts groups(const Exhibit& exhibit);
Doubts one_channel(const Exhibit& exhibit);
Doubts first_sample(const Exhibit& exhibit);
Doubts run_length(const Exhibit& exhibit);
Doubts events_present(const Exhibit& exhibit);

/// A case for each run, from the mean of its windows' margins; or one for each window.
/// A case's cluster is its run.
std::vector<Case> cases_of(const std::vector<RunWindows>& runs,
                           const std::vector<std::vector<float>>& margins, bool by_window);

/// How many programs, or else runs, the smaller class has: the independent trials behind a figure.
double independent_trials(const Folds& folds);

}  // namespace telltale::checks
