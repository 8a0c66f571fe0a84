#include "models/testimony.h"

namespace telltale {

bool Testimony::add(const Model& model, std::span<const float> features, double log_odds) {
  if (log_odds >= 0) behaviours_.add_behaviour(model, features);
  if (is_missing(log_odds) || log_odds <= telling_log_odds_) return false;
  telling_log_odds_ = log_odds;
  telling_features_.assign(features.begin(), features.end());
  return true;
}

void Testimony::clear() {
  telling_log_odds_ = kMissing;
  behaviours_ = {};
}

std::string Testimony::behaviour(const Model& model) const {
  Votes votes = behaviours_;
  if (votes.windows() == 0) votes.add_behaviour(model, telling_features_);
  return votes.winner();
}

}  // namespace telltale
