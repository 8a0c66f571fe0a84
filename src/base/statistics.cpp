#include "base/statistics.h"

#include <algorithm>

namespace telltale {

double quantile_of_sorted(std::span<const double> sorted, double share) {
  if (sorted.empty()) return std::nan("");
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  const double part = position - static_cast<double>(below);
  return part == 0 ? sorted[below] : sorted[below] + part * (sorted[below + 1] - sorted[below]);
}

double quantile(std::vector<double> values, double share) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return quantile_of_sorted(values, share);
}

}  // namespace telltale
