#include "models/votes.h"

#include <algorithm>

namespace telltale {

void Votes::add(std::span<const Behaviour> choices, std::span<const float> features,
                float least_margin) {
  const Behaviour* best = nullptr;
  for (const Behaviour& choice : choices) {
    const float margin = choice.form ? choice.form->margin(features) : 0;
    if (margin <= least_margin) continue;
    best = &choice;
    least_margin = margin;
  }
  if (best != nullptr) ++votes_[best->name];
  ++windows_;
}

void Votes::add_behaviour(const Model& model, std::span<const float> features) {
  add(model.behaviours, features, -HUGE_VALF);
}

void Votes::add_activity(const Model& model, std::span<const float> features) {
  add(model.activities, features, 0);
}

std::string Votes::winner() const {
  const auto most =
      std::ranges::max_element(votes_, {}, [](const auto& vote) { return vote.second; });
  return most == votes_.end() ? "" : std::string(most->first);
}

std::string Votes::majority() const {
  const std::string name = winner();
  return !name.empty() && 2 * votes_.at(name) > windows_ ? name : "";
}

}  // namespace telltale
