#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "features/plan.h"
#include "models/form.h"
#include "models/needs.h"
#include "models/sequential_test.h"
#include "models/words.h"

namespace telltale {

/// Turns a form's margin into the log-odds of malice, were both classes equally common.
/// The threshold is zero: a score of one half.
struct Calibration {
  double slope = 1;
  double intercept = 0;

  double log_odds(double margin) const { return slope * margin + intercept; }
};

/// A kind of malice. Where a model knows several, the one with the highest margin names a finding.
struct Behaviour {
  std::string name;
  std::optional<Form> form;
};

/// How a model came to be. It holds no paths or dates, so the same training gives the same file.
struct Provenance {
  std::string kind;
  std::string purpose;
  std::string features;  ///< The feature set, in words.
  uint64_t seed = 0;
  size_t benign_runs = 0;
  size_t malicious_runs = 0;
  std::string validated_by;  ///< What was held out inside the training data.
  /// Of the candidate that won there, and so a little flattering.
  double validation_accuracy = 0;
};

struct Model {
  FeaturePlan plan;
  Needs needs;
  Form detector;
  Calibration calibration;
  SequentialTest test;  ///< Unused if the plan's scope is the whole run.
  std::vector<Behaviour> behaviours;
  /// Honest work that malware does too, such as encryption. A positive margin names it.
  std::vector<Behaviour> activities;
  std::vector<float> typical;  ///< Each feature's median in benign training data.
  Provenance provenance;
  /// Judges the trace of each span that this model suspects, where a run has one, and may deny it.
  std::shared_ptr<const Model> second_stage;
  int stored_format = 0;  ///< Of the file that it came from, if any.
  WordWidths words;
  /// If set, this gives each window's log-odds in place of the detector. It is never stored.
  std::function<std::vector<double>(const Frame&)> integer_log_odds;

  bool reads_signals() const {
    return std::ranges::any_of(plan.graph.inputs(), is_signal_view, &Input::view);
  }

  /// The channels that it reads, in order of name.
  std::vector<std::string> events() const {
    std::set<std::string> names;
    for (const Input& input : plan.graph.inputs()) names.insert(input.channel);
    return {names.begin(), names.end()};
  }
};

}  // namespace telltale
