#include "evaluate/scorecard.h"

#include <algorithm>

#include "base/statistics.h"
#include "learn/windows.h"

namespace telltale {
namespace {

std::vector<Case> sample_cases(const Judgement& judgement, const LabelledRun& run) {
  const std::vector<size_t> edges = answered_rows(judgement.frame, judgement.windows);
  std::vector<Case> cases;
  for (size_t window = 0; window < judgement.windows.size(); ++window) {
    std::array<double, 2> counts{};
    for (size_t row = edges[window]; row < edges[window + 1]; ++row)
      ++counts[run.is_malicious_at(row)];
    const double log_odds = judgement.log_odds[window];
    for (const bool malicious : {false, true}) {
      if (counts[malicious] == 0) continue;
      cases.push_back({malicious, verdict_of(log_odds), sigmoid(log_odds), counts[malicious]});
    }
  }
  return cases;
}

struct Span {
  double start_s;
  double end_s;
};

std::vector<Span> malicious_spans(const LabelledRun& run, const Frame& frame) {
  if (!run.changes()) {
    return std::vector<Span>(run.has_malicious(), {frame.edges_s.front(), frame.edges_s.back()});
  }
  const std::span<const double> end_s = run.recording.end_s();
  std::vector<Span> spans;
  for (size_t row = 0; row < end_s.size(); ++row) {
    if (!run.is_malicious_at(row)) continue;
    if (row == 0 || !run.is_malicious_at(row - 1)) {
      spans.push_back({row == 0 ? run.recording.start_s() : end_s[row - 1], 0});
    }
    spans.back().end_s = end_s[row];
  }
  return spans;
}

/// An incident detects the attacks that it overlaps, and is false if it overlaps none.
void time_alarms(const Judgement& judgement, const LabelledRun& run, Scorecard& card) {
  const std::vector<double>& edges_s = judgement.frame.edges_s;
  const std::vector<Span> attacks = malicious_spans(run, judgement.frame);
  card.benign_s = edges_s.back() - edges_s.front();
  for (const Span& attack : attacks) card.benign_s -= attack.end_s - attack.start_s;
  card.detection_delays_s.assign(attacks.size(), kMissing);

  for (const Episode& incident : judgement.incidents) {
    const double start_s = edges_s[judgement.windows[incident.first].begin];
    const double end_s = edges_s[judgement.windows[incident.last].end];
    const double alarm_s = edges_s[judgement.windows[*incident.alarm].end];
    auto attack = std::ranges::upper_bound(attacks, start_s, {}, &Span::end_s);
    card.false_alarms += attack == attacks.end() || attack->start_s >= end_s;
    for (; attack != attacks.end() && attack->start_s < end_s; ++attack) {
      double& delay_s = card.detection_delays_s[attack - attacks.begin()];
      delay_s = std::fmin(delay_s, std::max(0.0, alarm_s - attack->start_s));
    }
  }
}

}  // namespace

Scorecard score_run(const Model& model, const Judgement& judgement, const LabelledRun& run,
                    bool per_sample) {
  Scorecard card{.blindness = judgement.blindness, .behaviour = judgement.behaviour};
  if (per_sample && run.recording.row_count() > 0) {
    card.cases = sample_cases(judgement, run);
  } else {
    card.cases = {{run.has_malicious(), judgement.verdict, judgement.score}};
  }
  if (!model.plan.windowing.whole_run() && !judgement.frame.edges_s.empty()) {
    time_alarms(judgement, run, card);
  }
  return card;
}

}  // namespace telltale
