#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "learn/dataset.h"

namespace telltale {

struct FoldOptions {
  /// A column, "program", "run" or "sample". Empty: programs if there are any, else runs.
  std::string by;
  size_t folds = 5;
  /// A class with fewer programs than this is spread over the folds by run.
  size_t fewest_programs = 2;
  uint64_t seed = 0;
};

/// A dataset dealt into folds that share no group.
struct Folds {
  Dataset dataset;              ///< Its runs are cut up where a class had too few to hold one out.
  std::vector<size_t> fold_of;  ///< For each run.
  size_t count = 0;
  bool cuts_runs = false;
  std::string by;                   ///< What was held out whole; "time" if only parts of runs.
  std::vector<std::string> groups;  ///< For each fold, the values of `by` in it, if they are few.
  std::vector<std::string> notes;   ///< Each exception to `by`, as a sentence.

  Dataset without(size_t fold) const;
};

/// Every fold leaves each class of the data to train on, or this throws.
Folds make_folds(const Dataset& dataset, const FoldOptions& options);

/// The folds in which training makes its choices.
Folds training_folds(const Dataset& dataset, uint64_t seed);

}  // namespace telltale
