#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "learn/trees/cut_scan.h"

// How C4.5 splits a node and judges a leaf (Quinlan, "C4.5: Programs for Machine Learning", and
// "Improved Use of Continuous Attributes in C4.5"). Its trees and PART's share this.
namespace telltale {

/// Splits recurse no deeper, which only contrived data would ask for.
inline constexpr int kDeepestSplit = 200;

struct Split {
  uint32_t feature = 0;
  uint8_t last_left_bin = 0;
  float right_share = 0;  ///< Of the weight that has a value.

  bool missing_goes_right() const { return right_share > 0.5F; }
};

class GainRatio {
 public:
  explicit GainRatio(const Bins& bins) : bins_(bins) {}

  /// Each feature's gain is scaled by the share of rows that have it, and pays for the choice of
  /// its threshold. Of those with at least the mean gain, the best gain ratio wins.
  std::optional<Split> choose(std::span<const Entry> entries, Sums total);

  /// The left and the right rows. A row without a value goes both ways, in the split's shares.
  std::array<std::vector<Entry>, 2> divide(std::span<const Entry> entries, const Split& split);

 private:
  const Bins& bins_;
  std::vector<FeatureCut> cuts_;
  std::array<std::vector<Entry>, 2> sides_;
};

/// The weight that a leaf gets wrong, at the upper 25% confidence limit.
double estimated_errors(Sums leaf);

/// Whether the simpler of two trees should replace the other, by their estimated errors.
inline bool is_no_worse(double simpler_errors, double errors) {
  return simpler_errors <= errors + 0.1;
}

}  // namespace telltale
