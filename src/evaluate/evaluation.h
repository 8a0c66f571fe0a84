#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evaluate/audit/audit.h"
#include "evaluate/metrics.h"
#include "learn/folds.h"
#include "learn/options.h"
#include "models/model.h"

namespace telltale {

/// The results on a program or a fold.
struct PartResult {
  std::string name;

  double cases = 0;
  double errors = 0;
  double recall = kMissing;
  double false_positive_rate = kMissing;
  double auc = kMissing;

  // Of a fold.
  std::string model;  ///< What training chose there.
  std::vector<std::string> events;
  std::vector<CurvePoint> curve;
};

/// Without what training chose.
PartResult fold_result(std::string name, const std::vector<Case>& cases);
/// Most errors first. Cases of no named program are left out.
std::vector<PartResult> program_results(
    const std::map<std::string_view, std::vector<Case>>& by_program);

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
  std::vector<CurvePoint> curve;
  /// Cases by their truth (1 is malicious), and then by their `Verdict`.
  std::array<std::array<double, 3>, 2> confusion{};
  /// Of the malicious runs that were caught, where the model names several behaviours.
  double behaviour_accuracy = kMissing;
  /// From the start of each malicious stretch to its alarm; missing where there was none.
  std::vector<double> detection_delays_s;
  double false_alarms = 0;
  double benign_s = 0;

  std::vector<PartResult> folds;
  std::vector<PartResult> programs;          ///< Most errors first.
  std::optional<std::vector<Doubt>> doubts;  ///< If the data was audited.

  /// Sets the counts, metrics, intervals and curve.
  void tally(const std::vector<Case>& cases, uint64_t seed);
};

/// Trains afresh for each fold, choices and thresholds included, and pools the held-out verdicts.
/// `in_integers` gives those of each model's exports.
Evaluation cross_validate(const Dataset& dataset, const FoldOptions& split,
                          const TrainOptions& training, bool in_integers = false);

/// The same with models that the caller trains, each without its fold.
Evaluation evaluate_folds(const Folds& folds, uint64_t seed,
                          const std::function<Model(size_t fold)>& model_without);

/// Tests a finished model. Only the caller can know that it never saw this data.
Evaluation evaluate_model(const Model& model, const Dataset& dataset,
                          const Progress& progress = ignore_progress);

}  // namespace telltale
