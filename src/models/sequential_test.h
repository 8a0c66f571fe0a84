#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace telltale {

/// How windows add up to a verdict: Page's CUSUM test. The windows' log-odds are summed, the sum
/// starts afresh whenever it falls to zero, and reaching `alarm_level` is an alarm. So a short
/// attack is not diluted by a long quiet run, and a lone odd window is forgiven.
struct SequentialTest {
  double alarm_level = std::numeric_limits<double>::infinity();
  double most_per_window = 4;  ///< No window counts for more than this.
  /// Nor for more than this against. If it is small, an attack in short bursts adds up too.
  double most_against = 4;
  double window_weight = 1;  ///< Below 1 where windows overlap, so that no step counts twice.
  double score_slope = 3;

  double evidence(double log_odds) const;
  /// A run's score from its highest sum: one half at the alarm level.
  double score(double peak) const;
  /// How many windows it takes, at the least, to raise an alarm.
  double fewest_windows() const;
  /// Whether a process that stops with this sum was well on its way to an alarm.
  bool is_unresolved(double sum) const { return sum >= alarm_level / 4; }
};

/// A stretch of windows whose evidence added up.
struct Episode {
  size_t first = 0;
  size_t last = 0;  ///< Where the sum peaked.
  double peak = -std::numeric_limits<double>::infinity();
  std::optional<size_t> alarm;  ///< The window that reached the alarm level.
};

/// The test's running state for one stream of windows.
class Accumulator {
 public:
  /// Returns the episode that this window ends, if it ends one. An episode ends when its sum falls
  /// to zero, or as far below its peak as the alarm level.
  std::optional<Episode> add(const SequentialTest& test, size_t window, double log_odds);

  const std::optional<Episode>& open_episode() const { return episode_; }
  double sum() const { return sum_; }

 private:
  std::optional<Episode> episode_;
  double sum_ = 0;
};

/// All episodes of a run, strongest first. Windows whose log-odds are missing are passed over.
std::vector<Episode> find_episodes(const SequentialTest& test, std::span<const double> log_odds);

}  // namespace telltale
