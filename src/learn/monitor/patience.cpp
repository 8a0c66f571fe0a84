#include "learn/monitor/patience.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "models/monitor/follower.h"

namespace telltale {
namespace {

constexpr double kMargin = 1.5;
constexpr double kMostPatientFrames = 64;
/// Half a frame more, so that rounding never decides.
constexpr double kLeastPatientFrames = 2.5;

using Scores = std::vector<std::vector<StateScores>>;

Scores score_takes(const Corpus& corpus, const Monitor& monitor) {
  Scores scores(corpus.takes.size());
  parallel_for(scores.size(), [&](size_t i) {
    const std::unique_ptr<StateScorer> scorer = scorer_for(monitor);
    for (const SignalFrame& frame : corpus.takes[i].frames)
      scorer->score(frame, scores[i].emplace_back());
  });
  return scores;
}

/// The first benign run with an alert that `counts`, or null.
template <typename Counts>
const Take* first_alerting(const Corpus& corpus, const Scores& scores, const Monitor& monitor,
                           Counts counts) {
  for (size_t i = 0; i < scores.size(); ++i) {
    const Take& take = corpus.takes[i];
    Follower follower(monitor);
    for (size_t at = 0; at < take.frames.size(); ++at)
      follower.add(take.frames[at].begin_s, take.frames[at].end_s, scores[i][at]);
    if (std::ranges::any_of(follower.finish().alerts, counts)) return &take;
  }
  return nullptr;
}

}  // namespace

void calibrate_patience(Corpus& corpus, Monitor& monitor) {
  const Scores scores = score_takes(corpus, monitor);
  const auto calibrate = [&](double& patience_s, double most_s, auto counts) {
    patience_s = std::max(1.5 * monitor.frame_s, monitor.span_s() / 2);
    const Take* alerting = nullptr;
    while ((alerting = first_alerting(corpus, scores, monitor, counts)) && patience_s < most_s)
      patience_s += std::max(monitor.frame_s, patience_s / 4);
    if (alerting != nullptr) {
      corpus.warnings.push_back(fmt::format(
          "{}: the model alerts on this benign run; does it hold anything but its program?",
          alerting->run->name));
      patience_s = 0;
    }
    const double frames = std::max(kLeastPatientFrames,
                                   std::floor(kMargin * patience_s / monitor.frame_s + 0.5) + 0.5);
    patience_s = frames * monitor.frame_s;
  };

  monitor.foreign_patience_s = HUGE_VAL;
  for (MonitoredProgram& program : monitor.programs)
    program.graph.patience_s = kLeastPatientFrames * monitor.frame_s;
  for (size_t i = 0; i < monitor.programs.size(); ++i) {
    StateGraph& graph = monitor.programs[i].graph;
    const double longest_s = std::ranges::max(graph.states, {}, &State::typical_s).typical_s;
    calibrate(graph.patience_s, std::min(longest_s / 3, kMostPatientFrames * monitor.frame_s),
              [i](const Alert& alert) { return alert.program == i; });
  }
  calibrate(monitor.foreign_patience_s, kMostPatientFrames * monitor.frame_s,
            [](const Alert& alert) { return alert.has_foreign; });
  if (monitor.plan.kind != FramePlan::Kind::kLevels) return;
  // Other loads bring levels that no run has shown yet. They are brief beside a program's phases.
  constexpr double kShareOfPhase = 0.2;
  for (const MonitoredProgram& program : monitor.programs) {
    const double longest_s =
        std::ranges::max(program.graph.states, {}, &State::typical_s).typical_s;
    monitor.foreign_patience_s =
        std::max(monitor.foreign_patience_s,
                 std::min(kShareOfPhase * longest_s, kMostPatientFrames * monitor.frame_s));
  }
}

}  // namespace telltale
