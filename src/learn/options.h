#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/progress.h"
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
  std::string purpose = "offline";
  std::optional<size_t> window_steps;  ///< 0 is the whole run.
  /// Sets the alarm level of a windowed model. Without it, misses and false alarms are balanced
  /// where runs have one label each, and the budget is one a day where labels change.
  std::optional<double> false_alarms_per_day;
  uint64_t seed = 1;
  Progress progress = ignore_progress;
};

}  // namespace telltale
