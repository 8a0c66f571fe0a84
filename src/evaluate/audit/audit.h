#pragma once

#include <optional>
#include <string>
#include <vector>

#include "learn/folds.h"
#include "learn/options.h"

namespace telltale {

/// A reason to doubt the figure that an evaluation gives.
struct Doubt {
  std::string check;    ///< "duplicates", "first-sample", ...
  std::string subject;  ///< The channel or column, if it is about one.
  std::string sentence;
  double value = kMissing;     ///< The share, AUC or accuracy that the sentence is about.
  double baseline = kMissing;  ///< What the sentence sets it against.
};

/// Looks for the ways in which data lets a detector cheat. The figures come from a small forest,
/// so they say what the data gives away, whichever kind is then trained on it.
/// Empty if the data is too little to learn from.
std::optional<std::vector<Doubt>> audit(const Dataset& dataset, const FoldOptions& split,
                                        const TrainOptions& training);

/// For data that a finished model is tested on: only the checks that are not about folds.

std::optional<std::vector<Doubt>> audit_test_data(const Dataset& dataset, uint64_t seed);

}  // namespace telltale
