#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explain/finding.h"
#include "explain/hot_code.h"
#include "explain/perturb/ranking.h"
#include "explain/spans.h"

namespace telltale {

struct ExplainOptions {
  size_t reasons = 5;
  uint64_t seed = 1;
  bool drop_outliers = true;
  SiteNamer namer;
};

struct WeightedSignal {
  std::string name;  ///< Of a signal or event.
  double weight = 0;
  /// For each step, how far it is from what is usual in this run, in standard deviations.
  std::vector<float> departures;
};

/// The full why and where of one run. Weights are in log-odds.
struct Explanation {
  Finding finding;
  /// What was perturbed: the run, or the part of its trace that a second stage judged.
  Recording recording;

  // The rest is empty if the verdict is unknown.
  Frame frame;
  std::vector<double> timeline;  ///< Each step's log-odds, where the model has them.
  std::vector<double> step_weights;
  std::vector<WeightedSpan> spans;  ///< Those of `finding.where`.
  Pattern pattern;
  std::vector<WeightedSignal> signals;  ///< Heaviest first.
  std::vector<HotFunction> functions;
  std::map<Stack, double> stacks;

  double fit = kMissing;  ///< Of the regression on blocks of steps; without steps, on signals.
  size_t perturbations = 0;
  size_t outliers = 0;
  std::optional<MaskingTest> masking_test;
};

/// Explains by perturbation, as Pan, Sheldon and Mishra do. It ranks what speaks for malice,
/// whatever the verdict.
Explanation explain_fully(const Model& model, const Recording& recording,
                          const ExplainOptions& options);

}  // namespace telltale
