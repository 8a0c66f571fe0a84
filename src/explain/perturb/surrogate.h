#pragma once

#include <functional>
#include <vector>

#include "base/matrix.h"
#include "base/random.h"
#include "recording/channel.h"

namespace telltale {

/// A linear stand-in for a model near one run (Pan, Sheldon and Mishra, section III).
struct Surrogate {
  std::vector<double> weights;  ///< How much each part adds by being there.
  /// The share of the evidence's variance that it explains, on perturbations that it did not learn.
  double fit = kMissing;
  size_t perturbations = 0;
  size_t outliers = 0;
};

/// For each row, the evidence that is left when the parts marked 1 in it are hidden.
using EvidenceWithout = std::function<std::vector<double>(const Matrix& hidden)>;

/// Hides parts at random, lets an isolation forest vote out the odd results if `drop_outliers`,
/// and fits ridge regression to the rest.
Surrogate fit_surrogate(size_t parts, size_t perturbations, bool drop_outliers, Random& random,
                        const EvidenceWithout& evidence_without);

}  // namespace telltale
