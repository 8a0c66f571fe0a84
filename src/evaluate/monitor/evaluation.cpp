#include "evaluate/monitor/evaluation.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>

#include "base/error.h"
#include "base/parallel.h"
#include "models/monitor/follower.h"

namespace telltale {
namespace {

struct Outcome {
  Case verdict;
  Blindness blindness;
  double frames = 0;
  double frames_in_alerts = 0;
  double frames_lapsed = 0;
  std::optional<bool> names_program;
  bool simulated = false;
};

Outcome outcome_of(const Monitor& monitor, const MonitorData& data, size_t run) {
  const Followed followed = follow(monitor, data.runs[run]);
  Outcome outcome{
      {data.is_malicious[run], followed.verdict, followed.score, 1, static_cast<uint32_t>(run)},
      followed.blindness,
      static_cast<double>(followed.frames)};
  outcome.frames_lapsed = static_cast<double>(followed.lapsed_frames);
  outcome.simulated = followed.simulated;
  for (const Alert& alert : followed.alerts)
    outcome.frames_in_alerts += (alert.end_s - alert.begin_s) / monitor.frame_s;
  const auto is_its = [&](const MonitoredProgram& program) {
    return program.graph.program == data.runs[run].program;
  };
  if (data.is_malicious[run] && !followed.alerts.empty() &&
      std::ranges::any_of(monitor.programs, is_its))
    outcome.names_program = is_its(monitor.programs[followed.alerts[0].program]);
  return outcome;
}

MonitorEvaluation sum_up(const MonitorData& data, const std::vector<Outcome>& outcomes) {
  MonitorEvaluation result{{.split = "none"}, 0, 0, 0};
  Evaluation& runs = result.runs;
  std::vector<Case> cases;
  std::map<std::string_view, std::vector<Case>> by_program;
  double benign_frames = 0;
  double named = 0;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const Outcome& outcome = outcomes[i];
    const Case& one = cases.emplace_back(outcome.verdict);
    const std::string_view program = data.runs[i].program;
    by_program[data.runs[i].is_alone || one.malicious ? program : "(several)"].push_back(one);
    if (runs.first_unknown.reason.empty() && one.verdict == Verdict::kUnknown)
      runs.first_unknown = outcome.blindness;
    result.simulated |= outcome.simulated;
    named += outcome.names_program ? 1 : 0;
    result.right_program += outcome.names_program.value_or(false) ? 1 : 0;
    if (one.malicious) continue;
    benign_frames += outcome.frames;
    result.frames_in_alerts += outcome.frames_in_alerts;
    result.frames_lapsed += outcome.frames_lapsed;
  }
  result.frames_in_alerts /= benign_frames;
  result.frames_lapsed /= benign_frames;
  result.right_program /= named;
  runs.tally(cases, 0);
  runs.programs = program_results(by_program);
  if (result.simulated) runs.notes.emplace_back("The captures are simulated.");
  return result;
}

}  // namespace

MonitorEvaluation evaluate_monitor(const Monitor& monitor, const MonitorData& data,
                                   const Progress& progress) {
  std::vector<Outcome> outcomes(data.runs.size());
  std::atomic<size_t> done = 0;
  parallel_for(outcomes.size(), [&](size_t run) {
    outcomes[run] = outcome_of(monitor, data, run);
    progress("following", ++done, outcomes.size());
  });
  return sum_up(data, outcomes);
}

MonitorEvaluation cross_validate_monitor(const MonitorData& data, size_t most_folds,
                                         const MonitorOptions& options) {
  std::map<std::string, size_t> lessons;
  std::vector<size_t> turn_of;
  for (size_t run = 0, others = 0; run < data.runs.size(); ++run)
    turn_of.push_back(data.can_teach(run) ? lessons[data.runs[run].program]++ : others++);
  size_t folds = most_folds;
  for (const auto& [program, count] : lessons) {
    folds = std::min(folds, count);
    if (count > 1) continue;
    throw Error(fmt::format("only one benign run has '{}' alone, so none can be held out", program),
                "capture another, or test a finished model with -m");
  }

  std::vector<Outcome> outcomes(data.runs.size());
  std::vector<PartResult> parts;
  for (size_t fold = 0; fold < folds; ++fold) {
    std::vector<MonitoredRun> teaching;
    std::vector<size_t> held_out;
    for (size_t run = 0; run < data.runs.size(); ++run) {
      if (turn_of[run] % folds == fold) {
        held_out.push_back(run);
      } else if (data.can_teach(run)) {
        teaching.push_back(data.runs[run]);
      }
    }
    const Monitor monitor = train_monitor(teaching, options).monitor;
    std::vector<Case> cases(held_out.size());
    parallel_for(held_out.size(), [&](size_t i) {
      outcomes[held_out[i]] = outcome_of(monitor, data, held_out[i]);
      cases[i] = outcomes[held_out[i]].verdict;
    });
    parts.push_back(fold_result(std::to_string(fold + 1), cases));
    parts.back().model = kMonitorKind;
  }
  MonitorEvaluation result = sum_up(data, outcomes);
  result.runs.split = "run";
  result.runs.folds = std::move(parts);
  return result;
}

}  // namespace telltale
