#include "evaluate/evaluation.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/random.h"
#include "base/statistics.h"
#include "formats/read.h"
#include "learn/alarm_budget.h"
#include "learn/calibrate.h"
#include "learn/simulate.h"
#include "support/files.h"

namespace telltale {
namespace {

Case scored(bool malicious, double score) { return {malicious, verdict_of(score - 0.5), score}; }

RC_GTEST_PROP(Metrics, TheAreaUnderTheCurveIsTheAuc, (uint64_t seed)) {
  Random random(seed);
  std::vector<Case> cases;
  cases.reserve(60);
  for (int i = 0; i < 60; ++i) cases.push_back(scored(i % 3 == 0, random.below(20) / 20.0));
  const std::vector<CurvePoint> curve = curve_of(cases);
  double area = 0;
  for (size_t i = 1; i < curve.size(); ++i) {
    area += (curve[i].false_positive_rate - curve[i - 1].false_positive_rate) *
            (curve[i].recall + curve[i - 1].recall) / 2;
  }
  RC_ASSERT(std::abs(area - measure(cases).auc) < 1e-9);
  RC_ASSERT(std::abs(curve.back().precision - 1.0 / 3) < 1e-9);
}

TEST(Metrics, GiveTheValuesWorkedOutByHand) {
  const Metrics metrics =
      measure(std::vector{scored(true, 0.9), scored(true, 0.7), scored(true, 0.2),
                          scored(false, 0.8), scored(false, 0.1)});
  EXPECT_DOUBLE_EQ(metrics.recall, 2. / 3);
  EXPECT_DOUBLE_EQ(metrics.false_positive_rate, 0.5);
  EXPECT_DOUBLE_EQ(metrics.precision, 2. / 3);
  EXPECT_DOUBLE_EQ(metrics.f1, 2. / 3);
  EXPECT_DOUBLE_EQ(metrics.balanced_accuracy, 7. / 12);
  EXPECT_DOUBLE_EQ(metrics.recall_at_1_percent, 1. / 3);
}

TEST(Metrics, CountUnknownAsAnErrorInBothClasses) {
  const Metrics metrics =
      measure(std::vector{scored(true, 0.9), Case{true}, scored(false, 0.1), Case{false}});
  EXPECT_EQ(metrics.recall, 0.5);
  EXPECT_EQ(metrics.false_positive_rate, 0.5);
  EXPECT_EQ(metrics.auc, 0.25);
}

RC_GTEST_PROP(Metrics, AucIsTheShareOfPairsInTheRightOrder, (uint64_t seed)) {
  Random random(seed);
  std::vector<Case> cases;
  cases.reserve(40);
  for (int i = 0; i < 40; ++i) cases.push_back(scored(i % 3 == 0, random.below(10) / 10.));
  double right = 0;
  double pairs = 0;
  for (const Case& a : cases) {
    for (const Case& b : cases) {
      if (!a.malicious || b.malicious) continue;
      right += a.score == b.score ? 0.5 : a.score > b.score;
      ++pairs;
    }
  }
  RC_ASSERT(std::abs(measure(cases).auc - right / pairs) < 1e-12);
}

TEST(Intervals, DoubtAPerfectResultByTheNumberOfClustersNotCases) {
  std::vector<Case> cases;
  for (uint32_t i = 0; i < 2000; ++i) {
    cases.push_back(scored(i % 2 == 1, i % 2));
    cases.back().cluster = i % 20;
  }
  EXPECT_NEAR(intervals_of(cases, 1).low.recall, 0.722, 0.001);  // Wilson's bound for 10 of 10.
}

TEST(Calibration, RecoversAKnownCurveWhateverTheClassSizes) {
  // Unit normals at -1 and +1 have log-odds 2x.
  std::mt19937_64 engine(1);
  std::normal_distribution<double> noise;
  Outcomes outcomes;
  for (int i = 0; i < 40'000; ++i)
    outcomes.add(noise(engine) + (i % 10 == 0 ? 1 : -1), i % 10 == 0);
  const Calibration calibration = calibrate(outcomes, 1);
  EXPECT_NEAR(calibration.slope, 2, 0.1);
  EXPECT_NEAR(calibration.intercept, 0, 0.1);

  for (double& margin : outcomes.margins) margin = -margin;
  EXPECT_GT(calibrate(outcomes, 1).slope, 0);
}

TEST(Calibration, PutsTheThresholdWhereErrorsAreFewestThoughSomeLabelsAreWrong) {
  // Normals at -1 and +1 are best cut near 0, however many of the first are labelled malicious.
  std::mt19937_64 engine(1);
  std::normal_distribution<double> noise(0, 0.4);
  Outcomes outcomes;
  for (int i = 0; i < 20'000; ++i)
    outcomes.add(noise(engine) + (i % 2 == 0 && i % 10 != 0 ? 1 : -1), i % 2 == 0);
  const Calibration platts = calibrate(outcomes, 1);
  const Calibration moved = with_fewest_errors(platts, outcomes);
  EXPECT_LT(-platts.intercept / platts.slope, -0.15);
  EXPECT_NEAR(-moved.intercept / moved.slope, 0, 0.1);
  EXPECT_GT(fitness_of(outcomes, moved).accuracy, fitness_of(outcomes, platts).accuracy);
}

TEST(AlarmBudget, HoldsOnFreshBenignWindows) {
  std::mt19937_64 engine(1);
  std::normal_distribution<double> benign(-0.5, 1);
  const auto stretch = [&] {
    std::vector<double> log_odds(200'000);
    for (double& value : log_odds) value = benign(engine);
    return log_odds;
  };
  SequentialTest test;
  test.alarm_level = alarm_level_for_budget(test, {stretch()}, 1e-3);
  const auto alarms =
      std::ranges::count_if(find_episodes(test, stretch()),
                            [](const Episode& episode) { return episode.alarm.has_value(); });
  EXPECT_LE(alarms, 200);
  EXPECT_GE(alarms, 5);  // Nor is the level needlessly high.
}

RC_GTEST_PROP(Folds, KeepEachGroupWholeAndLeaveNoneEmpty, (uint64_t seed)) {
  const Dataset dataset = simulate({.programs = *rc::gen::inRange(6, 30), .rows = 1});
  const std::string by = *rc::gen::element<std::string>("program", "site");
  const Folds folds = make_folds(dataset, {.by = by, .seed = seed});
  std::map<std::string_view, size_t> fold_of;
  for (size_t i = 0; i < dataset.runs.size(); ++i) {
    const auto group = folds.dataset.runs[i].recording.tag(by);
    RC_ASSERT(fold_of.try_emplace(group, folds.fold_of[i]).first->second == folds.fold_of[i]);
  }
  RC_ASSERT(std::set(folds.fold_of.begin(), folds.fold_of.end()).size() == folds.count);
}

TEST(Folds, SpreadAClassThatLiesInOneGroupByProgram) {
  Dataset dataset = simulate({.rows = 1});
  for (LabelledRun& run : dataset.runs) {
    if (!run.has_malicious()) run.recording.set_tag("site", "home");
  }
  const Folds folds = make_folds(dataset, {.by = "site"});
  std::map<size_t, int> benign_runs;
  for (size_t i = 0; i < folds.fold_of.size(); ++i) {
    benign_runs[folds.fold_of[i]] += !folds.dataset.runs[i].has_malicious();
  }
  EXPECT_EQ(benign_runs, (std::map<size_t, int>{{0, 8}, {1, 8}, {2, 8}}));
  EXPECT_EQ(folds.notes.size(), 1U);
}

TEST(Evaluation, GivesChanceWhenLabelsAreShuffledBetweenPrograms) {
  double by_program = 0;
  constexpr int kSeeds = 3;
  for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const Dataset dataset =
        simulate({.programs = 100, .rows = 4, .shuffle_labels = true, .seed = seed});
    by_program += cross_validate(dataset, {.seed = seed}, {}).metrics.balanced_accuracy / kSeeds;
  }
  EXPECT_NEAR(by_program, 0.5, 0.07);

  // There is a fingerprint to leak: holding out only runs flatters.
  const Dataset leaky = simulate({.programs = 40, .rows = 400, .shuffle_labels = true});
  EXPECT_GT(
      cross_validate(leaky, {.by = "run"}, {.kind = "extra-trees", .window_steps = 0}).metrics.auc,
      0.6);
}

TEST(Evaluation, GivesChanceOnRealRecordingsWithShuffledLabels) {
  SKIP_WITHOUT_SHARED();
  Dataset dataset = make_dataset(
      read_recordings(testing::shared_path("data/ransomware/machine-a.csv")).runs, "ransomware");
  std::vector<Label> labels;
  labels.reserve(dataset.runs.size());
  for (const LabelledRun& run : dataset.runs) labels.push_back(run.label);
  Random(1).shuffle(labels);
  for (size_t i = 0; i < labels.size(); ++i) dataset.runs[i].label = labels[i];
  const Metrics metrics = cross_validate(dataset, {.folds = 2}, {.window_steps = 0}).metrics;
  EXPECT_NEAR(metrics.balanced_accuracy, 0.5, 0.04);
  EXPECT_NEAR(metrics.auc, 0.5, 0.05);
}

TEST(Evaluation, JudgesSamplesAndTimesAlarmsWhereLabelsChange) {
  const Evaluation result =
      cross_validate(simulate({.label_each_row = true}), {}, {.kind = "tree"});
  EXPECT_TRUE(result.per_sample);
  EXPECT_EQ(result.malicious, 24 * 20);
  EXPECT_EQ(result.benign, 48 * 60 - 24 * 20);
  EXPECT_GT(result.metrics.balanced_accuracy, 0.99);
  EXPECT_EQ(result.false_alarms, 0);
  ASSERT_EQ(result.detection_delays_s.size(), 24U);
  for (const double delay_s : result.detection_delays_s) EXPECT_TRUE(delay_s > 0.05 && delay_s < 1);
}

}  // namespace
}  // namespace telltale
