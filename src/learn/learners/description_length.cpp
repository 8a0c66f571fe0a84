#include "learn/learners/description_length.h"

#include <algorithm>
#include <cmath>

namespace telltale {
namespace {

/// To name `chosen` of `all` things, to a receiver who expects about `expected` of them.
double subset_bits(double all, double chosen, double expected) {
  constexpr double kLeastShare = 1e-9;
  if (all <= 0) return 0;
  const double share = std::clamp(expected / all, kLeastShare, 1 - kLeastShare);
  return -chosen * std::log2(share) - (all - chosen) * std::log2(1 - share);
}

}  // namespace

double rule_bits(size_t conditions, double possible) {
  const auto count = static_cast<double>(conditions);
  const double count_bits = conditions < 2 ? 0 : std::log2(count) + 2 * std::log2(std::log2(count));
  return (count_bits + subset_bits(std::max(possible, count), count, count)) / 2;
}

double exception_bits(Sums covered, Sums uncovered) {
  const double false_alarms = covered.weight - covered.target;
  const double misses = uncovered.target;
  // The larger part is sent first, on the guess that it holds half of the errors.
  const double half = (false_alarms + misses) / 2;
  const bool covered_first = covered.weight > uncovered.weight;
  return std::log2(covered.weight + uncovered.weight + 1) +
         subset_bits(covered.weight, false_alarms, covered_first ? half : false_alarms) +
         subset_bits(uncovered.weight, misses, covered_first ? misses : half);
}

}  // namespace telltale
