#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "learn/examples.h"

namespace telltale {

/// A training row on its way down a tree. In a classification tree `weight` is the row's weight,
/// and `target` is that weight if it is malicious, else 0. In boosting they are the loss's second
/// derivative and the negative of its first.
struct Entry {
  uint32_t row;
  float target;
  float weight;
};

/// Every example, with the two classes weighing the same.
std::vector<Entry> classification_entries(const Examples& examples);

struct Sums {
  double target = 0;
  double weight = 0;

  /// The weight of the lighter class, which a leaf gets wrong.
  double minority() const { return std::max(0.0, std::min(target, weight - target)); }

  friend Sums operator+(Sums a, Sums b) { return {a.target + b.target, a.weight + b.weight}; }
  friend Sums operator-(Sums a, Sums b) { return {a.target - b.target, a.weight - b.weight}; }
};

Sums sum_of(std::span<const Entry> entries);

/// Of malice, with one more row of each class.
inline float smoothed_log_odds(Sums sums) {
  return static_cast<float>(std::log((sums.target + 1) / (sums.weight - sums.target + 1)));
}

/// The upper end of Wilson's interval for `count` of `all`, `z` standard errors wide, as a count.
double wilson_upper_limit(double count, double all, double z);

inline double x_log_x(double x) { return x > 0 ? x * std::log(x) : 0; }

struct Cut {
  double gain = 0;
  uint32_t feature = 0;
  float threshold = 0;
  bool missing_goes_right = false;
};

/// What makes a split good.
struct Criterion {
  /// Else squared error, which is Gini impurity for classes and Newton's gain for boosting.
  bool entropy = false;
  double ridge = 0;
  double least_leaf_weight = 1e-6;
  bool increasing = false;  ///< The right side must have the higher mean.

  /// Of a set of rows. A split gains the merit of its parts less that of the whole.
  double merit(Sums sums) const {
    if (!entropy) return sums.target * sums.target / (sums.weight + ridge);
    return x_log_x(sums.target) + x_log_x(sums.weight - sums.target) - x_log_x(sums.weight);
  }

  /// The merit of a split, with its missing values on the better side, or else the heavier.
  /// The gain is minus infinity if a side would be too light.
  Cut rate(Sums left, Sums right, Sums missing) const {
    const auto both = [this](Sums a, Sums b) {
      if (increasing && a.target * (b.weight + ridge) > b.target * (a.weight + ridge))
        return -HUGE_VAL;
      return std::min(a.weight, b.weight) < least_leaf_weight ? -HUGE_VAL : merit(a) + merit(b);
    };
    if (missing.weight == 0) {
      return {.gain = both(left, right), .missing_goes_right = right.weight > left.weight};
    }
    const double to_left = both(left + missing, right);
    const double to_right = both(left, right + missing);
    return {.gain = std::max(to_left, to_right), .missing_goes_right = to_right > to_left};
  }
};

/// One way to choose thresholds. It keeps scratch space, so each thread needs its own.
class Splitter {
 public:
  virtual ~Splitter() = default;

  virtual size_t feature_count() const = 0;
  /// The best cut on those features; its gain is not positive if there is none.
  virtual Cut find(std::span<const Entry> entries, Sums total, std::span<const uint32_t> features,
                   Random& random) = 0;
  /// Sets each entry's side: 1 is right.
  virtual void sides(std::span<const Entry> entries, const Cut& cut, uint8_t* out) const = 0;
};

}  // namespace telltale
