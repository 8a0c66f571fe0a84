#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace telltale::lstm {

/// What some steps give to the margin: log(mean(exp(peak))) + mean(level).
///
/// The first term is the likelihood ratio of an event at an unknown step, so a sequence that is a
/// hundred times as long costs an event only log(100). The second gathers what is too faint to be
/// seen in any one step. Neither grows with the length of a benign sequence.
struct Pool {
  /// Takes in `copies` of the steps of `other`.
  void add(const Pool& other, double copies = 1) {
    const double new_top = std::max(top, other.top);
    odds = odds * std::exp(top - new_top) + copies * other.odds * std::exp(other.top - new_top);
    top = new_top;
    levels += copies * other.levels;
    steps += copies * other.steps;
  }

  double value() const { return top + std::log(odds / steps) + levels / steps; }

  double top = std::numeric_limits<float>::lowest();  ///< The highest peak.
  double odds = 0;                                    ///< The sum of exp(peak − top).
  double levels = 0;
  double steps = 0;
};

}  // namespace telltale::lstm
