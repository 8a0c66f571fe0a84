#pragma once

#include <memory>
#include <vector>

#include "models/monitor/monitor.h"

namespace telltale {

/// What one frame shows.
struct StateScores {
  std::vector<std::vector<float>> of_program;  ///< A score for each state.
  /// The bands of lines that no state explains; for levels, band 0 if no state is near.
  std::vector<size_t> foreign;
  bool is_blind = false;
};

/// Each run needs its own; the monitor must outlive it.
class StateScorer {
 public:
  virtual ~StateScorer() = default;
  virtual void score(const SignalFrame& frame, StateScores& scores) = 0;
};

std::unique_ptr<StateScorer> spectrum_scorer(const Monitor& monitor);
std::unique_ptr<StateScorer> profile_scorer(const Monitor& monitor);

inline std::unique_ptr<StateScorer> scorer_for(const Monitor& monitor) {
  return (monitor.reads_spectra() ? spectrum_scorer : profile_scorer)(monitor);
}

/// In spreads.
float distance_to(const Profile& profile, std::span<const float> values);

}  // namespace telltale
