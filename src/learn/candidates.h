#pragma once

#include <string>
#include <vector>

#include "features/plan.h"
#include "learn/folds.h"
#include "learn/options.h"

namespace telltale {

struct Candidate {
  std::string description;  ///< "levels over 4 samples"
  FeaturePlan plan;
};

/// The windows and feature sets worth trying on this data, the more widely useful first: a
/// windowed model judges runs of any length, and says when.
std::vector<Candidate> propose_candidates(const Folds& folds, const TrainOptions& options);

}  // namespace telltale
