#include "formats/table/run_order.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace telltale::formats {
namespace {

/// Zero if there are none.
double median(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

double typical_step(std::span<const double> times) {
  std::vector<double> steps;
  steps.reserve(times.size());
  for (size_t row = 1; row < times.size(); ++row) {
    if (times[row] > times[row - 1]) steps.push_back(times[row] - times[row - 1]);
  }
  return median(std::move(steps));
}

}  // namespace

RunOrder::RunOrder(size_t row_count, std::span<const uint32_t> runs,
                   std::span<const double> times) {
  starts_.resize(runs.empty() ? 2 : *std::ranges::max_element(runs) + 2);
  if (runs.empty()) starts_[1] = row_count;
  for (const uint32_t run : runs) ++starts_[run + 1];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());

  const auto key = [&](uint32_t row) {
    return std::pair(runs.empty() ? 0 : runs[row], times.empty() ? 0 : times[row]);
  };
  size_t in_order = 1;
  while (in_order < row_count && key(in_order - 1) <= key(in_order)) ++in_order;
  if (in_order >= row_count) return;

  source_rows_.resize(row_count);
  std::vector<size_t> next = starts_;
  for (size_t row = 0; row < row_count; ++row) source_rows_[next[key(row).first]++] = row;
  for (size_t run = 0; run + 1 < starts_.size(); ++run) {
    const std::span rows(source_rows_.data() + starts_[run], starts_[run + 1] - starts_[run]);
    if (!std::ranges::is_sorted(rows, {}, key)) std::ranges::stable_sort(rows, {}, key);
  }
}

std::vector<double> RunOrder::ends_s(std::vector<double> times) const {
  if (times.empty()) return {};
  const auto times_of = [&](size_t run) {
    return std::span(times).subspan(starts_[run], starts_[run + 1] - starts_[run]);
  };
  std::vector<double> steps;
  for (size_t run = 0; run + 1 < starts_.size(); ++run)
    steps.push_back(typical_step(times_of(run)));
  std::vector<double> known_steps = steps;
  std::erase(known_steps, 0);
  const double usual_step = median(std::move(known_steps));
  if (usual_step == 0) return {};

  for (size_t run = 0; run < steps.size(); ++run) {
    const double first = times_of(run).front();
    const double step = steps[run] > 0 ? steps[run] : usual_step;
    // Rounding off what a double cannot hold keeps the result free of when the run began.
    const double ticks_per_s = std::abs(first) > 1e6 ? 1e6 : step < 1e-6 ? 1e15 : 1e9;
    const double step_ticks = std::round(step * ticks_per_s);
    for (double& time : times_of(run)) {
      time = (std::round((time - first) * ticks_per_s) + step_ticks) / ticks_per_s;
    }
  }
  return times;
}

size_t RunOrder::repeated_times(std::span<const double> times) const {
  size_t repeats = 0;
  for (size_t row = 1; row < times.size(); ++row) {
    repeats += times[row] == times[row - 1] && !std::ranges::binary_search(starts_, row) ? 1 : 0;
  }
  return repeats;
}

bool RunOrder::counts_rows(std::span<const double> column) const {
  constexpr size_t kFewestSteps = 7;  // Fewer could be chance.
  size_t steps = 0;
  for (size_t row = 1; row < column.size(); ++row) {
    if (column[row] == column[row - 1] + 1) {
      ++steps;
    } else if (!std::ranges::binary_search(starts_, row)) {
      return false;
    }
  }
  return steps >= kFewestSteps && 2 * steps >= column.size();
}

}  // namespace telltale::formats
