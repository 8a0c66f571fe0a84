#include "models/judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/statistics.h"
#include "models/review_rule.h"
#include "models/testimony.h"
#include "models/votes.h"
#include "recording/pairing.h"

namespace telltale {
namespace {

void become_unknown(Judgement& judgement, Blindness blindness) {
  judgement.verdict = Verdict::kUnknown;
  judgement.score = kMissing;
  judgement.activity.clear();
  judgement.blindness = std::move(blindness);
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

std::optional<Blindness> too_few_windows(const Model& model, size_t seen) {
  // A process with few sample groups was watched throughout, and simply did little.
  const bool takes_one =
      model.plan.windowing.whole_run() || model.plan.grid.kind == Grid::Kind::kSampleGroups;
  const double needed = takes_one ? 1 : model.test.fewest_windows();
  if (static_cast<double>(seen) >= needed) return std::nullopt;
  return Blindness{fmt::format("too short to judge: the run has {} usable windows, and an alarm "
                               "takes {}",
                               seen, needed),
                   "record for longer"};
}

const Recording& part_read(const Model& model, const Recording& recording) {
  const bool takes_trace = recording.pairing() != nullptr && model.reads_signals();
  return takes_trace ? recording.pairing()->trace : recording;
}

std::optional<Recording> trace_during(const Recording& counters, const Frame& frame, Window steps) {
  if (counters.pairing() == nullptr) return std::nullopt;
  const std::vector<RowSpan> rows =
      frame.edges_s.empty()
          ? paired_rows(counters, kMissing, kMissing)
          : paired_rows(counters, frame.edges_s[steps.begin], frame.edges_s[steps.end]);
  if (rows.empty()) return std::nullopt;
  return counters.pairing()->trace.slice(rows.front().begin, rows.back().end);
}

Judge::Judge(const Model& model)
    : model_(model), framer_(model.plan.graph.inputs(), model.plan.grid), extractor_(model.plan) {
  if (model.second_stage) second_stage_ = std::make_unique<Judge>(*model.second_stage);
}

Judgement Judge::operator()(const Recording& recording) {
  Judgement judgement = judge(part_read(model_, recording));
  if (!second_stage_ || judgement.verdict != Verdict::kMalicious) return judgement;
  review(recording, judgement);
  if (judgement.verdict == Verdict::kMalicious) return judgement;
  if (auto blindness = model_.needs.gaps(model_.plan, recording, judgement.frame)) {
    become_unknown(judgement, std::move(*blindness));
  }
  return judgement;
}

void Judge::review(const Recording& recording, Judgement& judgement) {
  double highest = 0;
  for (const Episode& incident : std::exchange(judgement.incidents, {})) {
    const auto trace = trace_during(recording, judgement.frame, judgement.steps_of(incident));
    Judgement second = trace ? (*second_stage_)(*trace) : Judgement();
    highest = std::max(highest, cascade_score(judgement.score, second));
    if (!denies(second)) {
      judgement.incidents.push_back(incident);
    } else if (!model_.plan.windowing.whole_run()) {
      for (size_t i = incident.first; i <= incident.last; ++i) {
        judgement.log_odds[i] =
            std::min(judgement.log_odds[i], std::log(second.score / (1 - second.score)));
      }
    }
    if (second.verdict != Verdict::kUnknown)
      judgement.reviews.push_back({incident, *trace, std::move(second)});
  }
  std::ranges::stable_partition(judgement.reviews,
                                [](const Review& one) { return confirms(one.judgement); });
  judgement.score = highest;
  if (!judgement.incidents.empty()) return;
  judgement.verdict = Verdict::kBenign;
  judgement.behaviour.clear();
}

Judgement Judge::judge(const Recording& recording) {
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
    const size_t blind = std::ranges::count_if(judgement.log_odds, is_missing);
    if (!blindness) blindness = too_few_windows(model_, judgement.windows.size() - blind);
  }
  if (blindness) {
    become_unknown(judgement, std::move(*blindness));
    if (model_.plan.windowing.whole_run()) judgement.log_odds = {kMissing};
  }
  return judgement;
}

Judgement Judge::score_window(const Recording& rows) { return score_window(framer_.frame(rows)); }

Judgement Judge::score_window(Frame steps) {
  Judgement judgement;
  judgement.frame = std::move(steps);
  judgement.windows = {{0, judgement.frame.steps}};
  score_windows(judgement);
  return judgement;
}

Judgement Judge::of_frame(Frame frame, std::optional<Features> features) {
  Judgement judgement;
  judgement.windows = model_.plan.windowing.windows(frame.steps);
  judgement.frame = std::move(frame);
  score_windows(judgement, std::move(features));
  decide(judgement);
  return judgement;
}

void Judge::score_windows(Judgement& judgement, std::optional<Features> features) {
  judgement.features =
      features ? std::move(*features) : extractor_.features(judgement.frame, judgement.windows);
  if (model_.integer_log_odds) {
    const std::vector<double> all = model_.integer_log_odds(judgement.frame);
    judgement.log_odds.assign(all.end() - std::ssize(judgement.windows), all.end());
    return;
  }
  const std::vector<float> margins = model_.detector.margins(judgement.features);
  judgement.log_odds.resize(margins.size());
  for (size_t i = 0; i < margins.size(); ++i) {
    const bool seen = model_.needs.sees(judgement.frame, judgement.windows[i]);
    judgement.log_odds[i] = seen ? model_.calibration.log_odds(margins[i]) : kMissing;
  }
}

void Judge::decide(Judgement& judgement) const {
  const std::vector<double>& log_odds = judgement.log_odds;
  std::vector<Episode> episodes;
  if (model_.plan.windowing.whole_run()) {
    judgement.score = sigmoid(log_odds[0]);
    if (log_odds[0] >= 0) episodes = {Episode{.peak = log_odds[0], .alarm = 0}};
  } else {
    episodes = find_episodes(model_.test, log_odds);
    if (!episodes.empty()) judgement.score = model_.test.score(episodes[0].peak);
  }
  Testimony strongest;
  if (!episodes.empty()) {
    for (size_t i = episodes[0].first; i <= episodes[0].last; ++i) {
      if (strongest.add(model_, judgement.features.row(i), log_odds[i]))
        judgement.telling_window = i;
    }
  }

  std::erase_if(episodes, [](const Episode& episode) { return !episode.alarm; });
  judgement.incidents = std::move(episodes);
  if (!judgement.incidents.empty()) {
    judgement.verdict = Verdict::kMalicious;
    judgement.behaviour = strongest.behaviour(model_);
    return;
  }
  Votes votes;
  for (size_t i = 0; i < log_odds.size(); ++i)
    votes.add_activity(model_, judgement.features.row(i));
  judgement.verdict = Verdict::kBenign;
  judgement.activity = votes.majority();
}

}  // namespace telltale
