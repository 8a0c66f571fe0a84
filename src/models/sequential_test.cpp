#include "models/sequential_test.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/statistics.h"

namespace telltale {

double SequentialTest::evidence(double log_odds) const {
  return window_weight * std::clamp(log_odds, -most_against, most_per_window);
}

double SequentialTest::score(double peak) const {
  return sigmoid(score_slope * (signed_log(peak) - signed_log(alarm_level)));
}

double SequentialTest::fewest_windows() const {
  return std::max(1.0, std::ceil(alarm_level / evidence(most_per_window)));
}

std::optional<Episode> Accumulator::add(const SequentialTest& test, size_t window,
                                        double log_odds) {
  if (!episode_) episode_ = Episode{.first = window};
  sum_ += test.evidence(log_odds);
  if (sum_ > episode_->peak) {
    episode_->peak = sum_;
    episode_->last = window;
  }
  if (sum_ >= test.alarm_level && !episode_->alarm) episode_->alarm = window;
  if (sum_ > 0 && episode_->peak - sum_ <= std::max(test.alarm_level, test.most_per_window)) {
    return std::nullopt;
  }
  sum_ = 0;
  return std::exchange(episode_, std::nullopt);
}

std::vector<Episode> find_episodes(const SequentialTest& test, std::span<const double> log_odds) {
  std::vector<Episode> episodes;
  Accumulator accumulator;
  for (size_t window = 0; window < log_odds.size(); ++window) {
    if (std::isnan(log_odds[window])) continue;
    if (auto ended = accumulator.add(test, window, log_odds[window])) episodes.push_back(*ended);
  }
  if (accumulator.open_episode()) episodes.push_back(*accumulator.open_episode());
  std::ranges::stable_sort(episodes, std::greater(), &Episode::peak);
  return episodes;
}

}  // namespace telltale
