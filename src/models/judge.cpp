#include "models/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/statistics.h"

namespace telltale {
namespace {

/// Each suspicious window of the episode has a vote.
std::string behaviour_of(const Model& model, const Judgement& judgement, const Episode& episode) {
  std::map<std::string_view, int> votes;
  for (size_t window = episode.first; window <= episode.last; ++window) {
    if (judgement.log_odds[window] >= 0 || window == judgement.telling_window) {
      ++votes[behaviour_of(model, judgement.features.row(window))];
    }
  }
  return std::string(
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first);
}

std::optional<Blindness> too_few_windows(const Model& model, const Judgement& judgement) {
  const auto seen =
      judgement.windows.size() - std::ranges::count_if(judgement.log_odds, is_missing);
  const double needed = model.plan.windowing.whole_run() ? 1 : model.test.fewest_windows();
  if (static_cast<double>(seen) >= needed) return std::nullopt;
  return Blindness{fmt::format("too short to judge: the run has {} usable windows, and an alarm "
                               "takes {}",
                               seen, needed),
                   "record for longer"};
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  if (verdict == Verdict::kUnknown) return "unknown";
  return verdict == Verdict::kMalicious ? "malicious" : "benign";
}

Verdict verdict_of(double log_odds) {
  if (is_missing(log_odds)) return Verdict::kUnknown;
  return log_odds >= 0 ? Verdict::kMalicious : Verdict::kBenign;
}

std::string_view behaviour_of(const Model& model, std::span<const float> features) {
  if (model.behaviours.empty()) return {};
  return std::ranges::max_element(model.behaviours, {},
                                  [&](const Behaviour& behaviour) {
                                    return behaviour.form ? behaviour.form->margin(features) : 0;
                                  })
      ->name;
}

Judge::Judge(const Model& model)
    : model_(model), framer_(model.plan.graph.inputs(), model.plan.grid), extractor_(model.plan) {}

Judgement Judge::operator()(const Recording& recording) {
  Judgement judgement;
  judgement.frame = framer_.frame(recording);
  judgement.windows = model_.plan.windowing.windows(judgement.frame.steps);
  judgement.log_odds.assign(judgement.windows.size(), kMissing);

  auto blindness = model_.needs.lacks(model_.plan, recording, judgement.frame);
  if (!blindness) {
    score_windows(judgement);
    decide(judgement);
    if (judgement.verdict == Verdict::kMalicious) return judgement;
    blindness = model_.needs.gaps(model_.plan, recording, judgement.frame);
    if (!blindness) blindness = too_few_windows(model_, judgement);
  }
  if (blindness) {
    judgement.verdict = Verdict::kUnknown;
    judgement.score = kMissing;
    judgement.blindness = std::move(*blindness);
    if (model_.plan.windowing.whole_run()) judgement.log_odds = {kMissing};
  }
  return judgement;
}

void Judge::score_windows(Judgement& judgement) {
  judgement.features = extractor_.features(judgement.frame, judgement.windows);
  const std::vector<float> margins = model_.detector.margins(judgement.features);
  judgement.log_odds.resize(margins.size());
  for (size_t i = 0; i < margins.size(); ++i) {
    const bool seen = model_.needs.sees(judgement.frame, judgement.windows[i]);
    judgement.log_odds[i] = seen ? model_.calibration.log_odds(margins[i]) : kMissing;
  }
}

void Judge::decide(Judgement& judgement) const {
  const std::vector<double>& log_odds = judgement.log_odds;
  if (model_.plan.windowing.whole_run()) {
    judgement.score = sigmoid(log_odds[0]);
    if (log_odds[0] >= 0) judgement.incidents = {Episode{.peak = log_odds[0], .alarm = 0}};
  } else if (auto episodes = find_episodes(model_.test, log_odds); !episodes.empty()) {
    const Episode& strongest = episodes.front();
    judgement.score = model_.test.score(strongest.peak);
    judgement.telling_window = strongest.first;
    for (size_t i = strongest.first; i <= strongest.last; ++i) {
      if (log_odds[i] > log_odds[judgement.telling_window]) judgement.telling_window = i;
    }
    std::erase_if(episodes, [](const Episode& episode) { return !episode.alarm; });
    judgement.incidents = std::move(episodes);
  }
  judgement.verdict = judgement.incidents.empty() ? Verdict::kBenign : Verdict::kMalicious;
  if (!judgement.incidents.empty()) {
    judgement.behaviour = behaviour_of(model_, judgement, judgement.incidents.front());
  }
}

}  // namespace telltale
