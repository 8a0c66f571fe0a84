#include "features/reductions.h"

#include <cmath>

#include "recording/channel.h"

namespace telltale {
namespace {

class Tally {
 public:
  void add(double value) {
    if (is_missing(value)) return;
    sum_ += value;
    ++count_;
  }
  double scaled_to(size_t steps) const {
    return count_ == 0 ? kMissing : count_ == steps ? sum_ : sum_ / count_ * steps;
  }
  double mean() const { return scaled_to(1); }

 private:
  double sum_ = 0;
  size_t count_ = 0;
};

}  // namespace

double total_of(std::span<const double> series, size_t steps) {
  Tally tally;
  for (const double value : series) tally.add(value);
  return tally.scaled_to(steps);
}

double mean_of(std::span<const double> series) { return total_of(series, 1); }

double lowest_of(std::span<const double> series) {
  double lowest = kMissing;
  for (const double value : series) lowest = value < lowest || is_missing(lowest) ? value : lowest;
  return lowest;
}

double highest_of(std::span<const double> series) {
  double highest = kMissing;
  for (const double value : series) {
    highest = value > highest || is_missing(highest) ? value : highest;
  }
  return highest;
}

double spread_of(std::span<const double> series) {
  const double mean = mean_of(series);
  Tally squares;
  for (const double value : series) squares.add((value - mean) * (value - mean));
  return std::sqrt(squares.mean());
}

double mean_step_of(std::span<const double> series) {
  Tally steps;
  for (size_t i = 1; i < series.size(); ++i) steps.add(std::abs(series[i] - series[i - 1]));
  return steps.mean();
}

double trend_of(std::span<const double> series) {
  const size_t half = series.size() / 2;
  return mean_of(series.last(half)) - mean_of(series.first(half));
}

}  // namespace telltale
