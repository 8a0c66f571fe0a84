#pragma once

#include <vector>

#include "learn/calibrate.h"
#include "learn/folds.h"
#include "learn/kinds.h"
#include "learn/options.h"
#include "learn/windows.h"

namespace telltale {

/// How a kind did on folds of the training data, and the thresholds that follow.
struct Validation {
  const Kind* kind = nullptr;
  double setting = 0;
  Calibration calibration;
  SequentialTest test;
  Fitness fitness;  ///< Of verdicts on runs; of windows where labels change.
};

Form fit_detector(const Kind& kind, const Examples& examples, Attempt attempt,
                  const TrainOptions& options);

/// Learns from the other folds' `lessons`, and is tested on `runs`.
Validation validate(const Kind& kind, double setting, const FeaturePlan& plan,
                    const std::vector<RunWindows>& lessons, const std::vector<RunWindows>& runs,
                    const Folds& folds, const TrainOptions& options);

}  // namespace telltale
