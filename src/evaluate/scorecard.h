#pragma once

#include <vector>

#include "evaluate/metrics.h"
#include "learn/dataset.h"
#include "models/judge.h"

namespace telltale {

/// One run's verdicts beside its labels.
struct Scorecard {
  std::vector<Case> cases;  ///< A run, or its samples; their clusters are not yet set.
  Blindness blindness;
  std::string behaviour;

  // For a windowed model on a run with times.
  std::vector<double> detection_delays_s;
  size_t false_alarms = 0;
  double benign_s = 0;
};

/// With `per_sample`, each row takes the verdict of the first window that reaches it.
Scorecard score_run(const Model& model, const Judgement& judgement, const LabelledRun& run,
                    bool per_sample);

}  // namespace telltale
