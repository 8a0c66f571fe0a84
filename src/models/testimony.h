#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/votes.h"

namespace telltale {

/// What a finding needs of an episode's windows, once they have passed.
class Testimony {
 public:
  /// Returns whether this window is now the telling one: the first with the highest log-odds.
  bool add(const Model& model, std::span<const float> features, double log_odds);
  /// For the next episode, which may come with each window: it keeps its memory.
  void clear();

  std::span<const float> telling_features() const { return telling_features_; }
  /// By a vote of the windows that lean to malicious. An alarm level below zero lets an incident
  /// have none, and then the telling window decides.
  std::string behaviour(const Model& model) const;

 private:
  double telling_log_odds_ = kMissing;
  std::vector<float> telling_features_;
  Votes behaviours_;
};

}  // namespace telltale
