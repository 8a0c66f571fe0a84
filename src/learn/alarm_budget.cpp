#include "learn/alarm_budget.h"

#include <algorithm>
#include <cmath>

namespace telltale {

double alarm_level_for_budget(SequentialTest test, const std::vector<std::vector<double>>& benign,
                              double alarms_per_window, double most_rise) {
  // Unseen benign runs will pass the worst of the seen ones, so the level clears it by this much.
  constexpr double kHeadroom = 1.1;
  const double bound = std::max(1.0, std::log(test.window_weight / alarms_per_window));

  test.alarm_level = HUGE_VAL;
  std::vector<double> peaks;
  size_t windows = 0;
  for (const std::vector<double>& stretch : benign) {
    windows += stretch.size();
    for (const Episode& episode : find_episodes(test, stretch)) peaks.push_back(episode.peak);
  }
  std::ranges::sort(peaks, std::greater());
  const double allowed = std::floor(alarms_per_window * static_cast<double>(windows));
  if (allowed >= static_cast<double>(peaks.size())) return bound;
  return std::clamp(kHeadroom * peaks[static_cast<size_t>(allowed)], bound, most_rise * bound);
}

}  // namespace telltale
