#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "base/text.h"
#include "features/operations.h"

namespace telltale {

/// What a model is for, which limits its features.
struct Purpose {
  std::string_view name;
  Traits needed;
};

inline constexpr std::array kPurposes{
    Purpose{"offline", {}},
    Purpose{"live", {.causal = true}},
    Purpose{"export", {.causal = true, .exact = true}},
};

/// What is left empty, validation inside the training data chooses.
struct TrainOptions {
  std::string kind;
  /// Where runs have a trace beside their counters, a second stage learns from the traces.
  bool cascade = true;
  std::string trace_kind;  ///< Of that stage, if it is not `kind`.
  std::string purpose = "offline";
  std::optional<size_t> window_steps;  ///< 0 is the whole run.
  /// Sets the alarm level of a windowed model. Without it, misses and false alarms are balanced
  /// where runs have one label each; where labels change, and for timer samples, the budget is one.
  std::optional<double> false_alarms_per_day;
  /// Lowers the threshold, if need be, until that share of held-out malicious runs is caught.
  double least_recall = 0;
  bool monotonic = false;  ///< Added work must never lower the score.
  bool harden = false;     ///< Learns from perturbed runs too.
  /// Learns what is normal, from the benign rows alone, and flags departures from it.
  bool benign_only = false;
  /// With `benign_only`, the share of normal runs, or windows, that count as departures.
  double false_positive_rate = 0.01;
  std::vector<std::string> events;  ///< The only channels to use; by default all.
  size_t counters = 0;              ///< How many of those to choose; 0 keeps them all.
  std::string ranking;              ///< How to choose them.
  /// Behaviours to learn also as a small part of a benign process's time.
  std::vector<std::string> diluted;
  /// Channels that start like one of these may name an activity, but not decide a verdict.
  std::vector<std::string> not_evidence;
  uint64_t seed = 1;
  Progress progress = ignore_progress;

  bool is_for_export() const { return equal_ignoring_case(purpose, "export"); }
};

}  // namespace telltale
