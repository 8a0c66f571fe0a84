#pragma once

#include <string>
#include <vector>

#include "features/plan.h"
#include "learn/folds.h"
#include "learn/options.h"
#include "learn/survey.h"

namespace telltale {

struct Candidate {
  std::string description;  ///< "levels over 4 samples"
  FeaturePlan plan;

  bool judges_whole_runs() const { return plan.windowing.whole_run(); }
};

/// What one feature vector covers, to end a description: "over windows of 0.4 s".
std::string extent_of(const FeaturePlan& plan);

/// The windows and feature sets worth trying on this data, the more widely useful first: a
/// windowed model judges runs of any length, and says when.
std::vector<Candidate> propose_candidates(const Folds& folds, const TrainOptions& options,
                                          bool sequences);

/// Of those, the one that sums up the most with the fewest features.
const Candidate& plainest(const std::vector<Candidate>& candidates);

/// The survey of only those events; of all, if none is named. Throws if one was not counted.
Survey survey_events(const Dataset& dataset, const std::vector<std::string>& events);

}  // namespace telltale
