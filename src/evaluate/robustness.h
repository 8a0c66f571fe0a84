#pragma once

#include <string>
#include <vector>

#include "evaluate/evaluation.h"

namespace telltale {

struct RobustnessPoint {
  double intensity = 0;
  double recall = 0;
  /// Of the runs that escaped a proxy, the share that escaped the model too.
  double transfer_rate = kMissing;
};

struct RobustnessCurve {
  std::string perturbation;
  bool physical = false;                ///< A program could do it: no count of its work falls.
  std::string unit;                     ///< Of the intensity.
  double agreement = kMissing;          ///< Of a proxy with the model, on the test runs.
  std::vector<RobustnessPoint> points;  ///< The first is unperturbed.
};

struct Robustness {
  std::string split;
  Evaluation clean;  ///< On the test runs.
  size_t perturbed_runs = 0;
  bool model_was_given = false;  ///< Then nothing was held out from its training.
  std::vector<RobustnessCurve> curves;
};

/// Trains on half of the groups, gives a quarter to the adversary, and tests on the rest, as Islam,
/// Omidi and Khasawneh do. With a `given` model, the adversary and the test get half each.
Robustness measure_robustness(const Dataset& dataset, FoldOptions split,
                              const TrainOptions& training, const Model* given);

}  // namespace telltale
