#include "learn/validate.h"

#include <algorithm>

#include "base/statistics.h"
#include "learn/alarm_budget.h"
#include "learn/held_out.h"
#include "learn/shrink.h"
#include "recording/live.h"

namespace telltale {
namespace {

// Enough to tell candidates apart. Windows of one run are much alike, so fewer of them do.
constexpr size_t kTrialRunsPerClass = 5'000;
constexpr size_t kTrialWindowsPerClass = 2'000;

constexpr double kSecondsPerDay = 86'400;
/// Honest work between the bursts of a loop must not cancel them.
constexpr double kMostAgainstInProcess = 0.5;
/// A process that is mistaken throughout passes any level in time, so raising the level far would
/// only delay true alarms. Such a program has to be learned as benign.
constexpr double kMostRiseInProcess = 1.2;

/// Rows without times are taken to last a second each.
double step_seconds(const Grid& grid) {
  if (grid.kind == Grid::Kind::kSampleGroups) return live::kSamplesInGroup / live::kUsualSampleHz;
  return grid.step_s > 0 ? grid.step_s : 1;
}

std::vector<std::vector<double>> benign_stretches(
    const std::vector<RunWindows>& runs, const std::vector<std::vector<double>>& log_odds) {
  std::vector<std::vector<double>> stretches;
  for (size_t run = 0; run < runs.size(); ++run) {
    const std::vector<Label>& labels = runs[run].labels;
    for (size_t i = 0; i < labels.size(); ++i) {
      if (labels[i] != kBenignLabel) continue;
      if (i == 0 || labels[i - 1] != kBenignLabel) stretches.emplace_back();
      stretches.back().push_back(log_odds[run][i]);
    }
  }
  return stretches;
}

/// Sets the alarm level where a run is as likely to be malicious as benign.
Fitness balance_alarm(SequentialTest& test, const std::vector<RunWindows>& runs,
                      const std::vector<std::vector<double>>& log_odds, double least_recall) {
  Outcomes peaks;
  for (size_t run = 0; run < runs.size(); ++run) {
    const std::vector<Episode> episodes = find_episodes(test, log_odds[run]);
    if (!episodes.empty()) peaks.add(signed_log(episodes[0].peak), runs[run].malicious);
  }
  const Calibration calibration = calibrate(peaks, test.score_slope);
  const auto [lowest, highest] = std::ranges::minmax(peaks.margins);
  test.score_slope = calibration.slope;
  const double intercept = with_recall(calibration, peaks, least_recall).intercept;
  test.alarm_level = signed_exp(std::clamp(-intercept / calibration.slope, lowest, highest));
  return fitness_of(peaks, calibration);
}

}  // namespace

Form fit_detector(const Kind& kind, const Examples& examples, Attempt attempt,
                  const TrainOptions& options) {
  attempt.is_hardened = options.harden;
  attempt.is_for_export = options.is_for_export();
  if (options.benign_only) return kind.fit(examples, attempt);
  Form form = kind.fit_or_guess(examples, attempt);
  return attempt.is_for_export ? shrink(std::move(form), examples) : form;
}

Validation validate(const Kind& kind, double setting, const FeaturePlan& plan,
                    const std::vector<RunWindows>& lessons, const std::vector<RunWindows>& runs,
                    const Folds& folds, const TrainOptions& options) {
  const bool whole_run = plan.windowing.whole_run();
  const RunMargins margins = held_out_margins(
      lessons, runs, folds.fold_of, whole_run ? kTrialRunsPerClass : kTrialWindowsPerClass,
      [&](const Examples& examples) {
        return fit_detector(kind, examples, {setting, options.seed, true}, options);
      });
  const Outcomes outcomes = outcomes_of(runs, margins);
  Validation result{&kind, setting};
  if (options.benign_only) {
    result.calibration = calibrate_departures(outcomes.margins, options.false_positive_rate);
    result.fitness = {.log_loss = kMissing, .accuracy = kMissing};
  } else {
    result.calibration = calibrate(outcomes, kind.log_odds_per_margin);
    result.fitness = fitness_of(outcomes, result.calibration);
  }
  if (whole_run) {
    // Near chance, the count of errors is flat, and its lowest point is the accident of one
    // program.
    // Nor does that point hold for the model that hardening goes on to make.
    constexpr double kWellSeparated = 0.75;
    if (!options.benign_only && !options.harden && result.fitness.accuracy >= kWellSeparated)
      result.calibration = with_fewest_errors(result.calibration, outcomes);
    result.calibration = with_recall(result.calibration, outcomes, options.least_recall);
    return result;
  }

  std::vector<std::vector<double>> log_odds(runs.size());
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const float margin : margins[run])
      log_odds[run].push_back(result.calibration.log_odds(margin));
  }
  result.test.window_weight = static_cast<double>(plan.windowing.hop) / plan.windowing.steps;
  const bool watches_processes = plan.grid.kind == Grid::Kind::kSampleGroups;
  if (watches_processes) result.test.most_against = kMostAgainstInProcess;
  const bool balances =
      !folds.dataset.labels_change() && !watches_processes && !options.benign_only;
  if (balances) result.fitness = balance_alarm(result.test, runs, log_odds, options.least_recall);
  if (!balances || options.false_alarms_per_day) {
    const double hop_s = plan.windowing.hop * step_seconds(plan.grid);
    result.test.alarm_level =
        alarm_level_for_budget(result.test, benign_stretches(runs, log_odds),
                               options.false_alarms_per_day.value_or(1) * hop_s / kSecondsPerDay,
                               watches_processes ? kMostRiseInProcess : HUGE_VAL);
  }
  return result;
}

}  // namespace telltale
