#include <algorithm>

#include "models/monitor/state_scorer.h"

namespace telltale {
namespace {

/// A state scores by how much nearer it is than the program's other states, and than the reach.
class ProfileScorer : public StateScorer {
 public:
  explicit ProfileScorer(const Monitor& monitor) : monitor_(monitor) {}

  void score(const SignalFrame& frame, StateScores& scores) override {
    scores.is_blind = frame.is_blind;
    if (frame.is_blind) return;
    scores.of_program.resize(monitor_.programs.size());
    scores.foreign = {0};
    for (size_t i = 0; i < monitor_.programs.size(); ++i) {
      std::vector<float>& of_state = scores.of_program[i];
      of_state.clear();
      for (const Profile& profile : monitor_.programs[i].profiles)
        of_state.push_back(frame.begin_s > profile.until_s ? HUGE_VALF
                                                           : distance_to(profile, frame.values));
      rivals_ = of_state;
      rivals_.push_back(monitor_.reach);
      std::ranges::partial_sort(rivals_, rivals_.begin() + 2);
      if (rivals_[0] < monitor_.reach) scores.foreign.clear();
      for (float& distance : of_state) {
        const float rival = distance == rivals_[0] ? rivals_[1] : rivals_[0];
        distance = distance < monitor_.reach ? rival - distance : -distance;
      }
    }
    // Unless training saw such a state, zeros are samples that were lost.
    scores.is_blind = frame.is_all_zero && !scores.foreign.empty();
  }

 private:
  const Monitor& monitor_;
  std::vector<float> rivals_;
};

}  // namespace

float distance_to(const Profile& profile, std::span<const float> values) {
  float sum = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const float away = (values[i] - profile.centre[i]) / profile.spread[i];
    sum += away * away;
  }
  return std::sqrt(sum);
}

std::unique_ptr<StateScorer> profile_scorer(const Monitor& monitor) {
  return std::make_unique<ProfileScorer>(monitor);
}

}  // namespace telltale
