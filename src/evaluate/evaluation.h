#pragma once

#include <string>
#include <vector>

#include "evaluate/metrics.h"
#include "learn/folds.h"
#include "learn/options.h"
#include "models/model.h"

namespace telltale {

/// The results on a program or a fold.
struct PartResult {
  std::string name;
  std::string model;  ///< Of a fold: what training chose there.
  double cases = 0;
  double errors = 0;
  double recall = kMissing;
  double false_positive_rate = kMissing;
};

struct Evaluation {
  std::string split;        ///< What was held out whole; "none" for a given model.
  bool per_sample = false;  ///< Else a case is a run.
  std::vector<std::string> notes;

  double benign = 0;
  double malicious = 0;
  double unknown = 0;
  Blindness first_unknown;
  Metrics metrics;
  Intervals intervals;
  /// Of the malicious runs that were caught, where the model names several behaviours.
  double behaviour_accuracy = kMissing;
  /// From the start of each malicious stretch to its alarm; missing where there was none.
  std::vector<double> detection_delays_s;
  double false_alarms = 0;
  double benign_s = 0;

  std::vector<PartResult> folds;
  std::vector<PartResult> programs;  ///< Most errors first.
};

/// Trains afresh for each fold, choices and thresholds included, and pools the held-out verdicts.
Evaluation cross_validate(const Dataset& dataset, const FoldOptions& split,
                          const TrainOptions& training);

/// Tests a finished model. Only the caller can know that it never saw this data.
Evaluation evaluate_model(const Model& model, const Dataset& dataset,
                          const Progress& progress = ignore_progress);

}  // namespace telltale
