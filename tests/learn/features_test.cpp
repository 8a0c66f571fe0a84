#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/error.h"
#include "features/extractor.h"
#include "features/wording.h"
#include "learn/recipes.h"

namespace telltale {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::IsNan;

Recording timed(std::vector<Channel> channels, double row_s) {
  Columns columns{std::move(channels)};
  for (size_t i = 1; i <= columns.channels[0].values.size(); ++i)
    columns.end_s.push_back(i * row_s);
  return {"run", std::move(columns)};
}

Channel counts(std::string name, std::vector<double> values) {
  return {.name = std::move(name), .values = std::move(values)};
}

std::vector<float> features_of(const FeaturePlan& plan, const Recording& recording) {
  const Frame frame = Framer(plan.graph.inputs(), plan.grid).frame(recording);
  const Features matrix = Extractor(plan).features(frame, plan.windowing.windows(frame.steps));
  return {matrix.row(0).data(), matrix.row(0).data() + matrix.rows() * matrix.columns()};
}

FeaturePlan plan_of(Op reduction, Grid grid, Windowing windowing = {}) {
  FeaturePlan plan{grid, windowing};
  plan.graph.output(plan.graph.add(reduction, {plan.graph.input({"a"})}));
  return plan;
}

auto near(float value) { return FloatNear(value, 1e-4F); }

TEST(Features, GiveTheValuesWorkedOutByHand) {
  FeaturePlan plan{{Grid::Kind::kTime, 0.5}};
  Graph& graph = plan.graph;
  const NodeId a = graph.input({"a"});
  for (const Op op : {Op::kTotal, Op::kMean, Op::kSpread, Op::kMeanStep, Op::kTrend}) {
    graph.output(graph.add(op, {a}));
  }
  graph.output(graph.add(Op::kQuantile, {a}, 0.25));
  graph.output(graph.add(Op::kPhase, {a}, 0, 0.25));
  graph.output(graph.add(Op::kPhaseSpread, {a}, 0.75, 1));
  graph.output(graph.add(Op::kMean, {graph.add(Op::kRate, {a})}));
  graph.output(graph.add(Op::kDuration, {}));
  EXPECT_THAT(features_of(plan, timed({counts("a", {2, 4, 4, 4, 5, 5, 7, 9})}, 0.5)),
              ElementsAre(40, 5, 2, 1, 3, 4, 3, 1, 10, 4));
}

TEST(Features, TreatWhatWasNotCountedAsMissingAndNeverAsZero) {
  const Grid rows{Grid::Kind::kRows};
  EXPECT_THAT(features_of(plan_of(Op::kTotal, rows), timed({counts("a", {3, kMissing, 3})}, 1)),
              ElementsAre(9));
  EXPECT_THAT(features_of(plan_of(Op::kTotal, rows), timed({counts("b", {3})}, 1)),
              ElementsAre(IsNan()));
}

TEST(Features, AddUserAndKernelCountsAndGiveTheirShare) {
  FeaturePlan plan;
  const NodeId user = plan.graph.add(Op::kTotal, {plan.graph.input({"a", View::kUserCount})});
  const NodeId all = plan.graph.add(Op::kTotal, {plan.graph.input({"a"})});
  plan.graph.output(plan.graph.add(Op::kRatio, {user, all}));
  EXPECT_THAT(features_of(plan, timed({counts("a:u", {1, 2}), counts("a:k", {4, 5})}, 1)),
              ElementsAre(near(0.25)));
  EXPECT_EQ(feature_name(plan.graph, 0), "user-mode a / a");
}

TEST(Features, EndTheLastWindowAtTheEndOfTheRun) {
  EXPECT_THAT(features_of(plan_of(Op::kTotal, {Grid::Kind::kRows}, {2, 2}),
                          timed({counts("a", {1, 2, 4, 8, 16})}, 1)),
              ElementsAre(3, 12, 24));
}

TEST(Features, RefuseArgumentsOfTheWrongShape) {
  Graph graph;
  const NodeId series = graph.input({"a"});
  const NodeId scalar = graph.add(Op::kTotal, {series});
  EXPECT_THROW(graph.add(Op::kRatio, {series, scalar}), Error);
  EXPECT_THROW(graph.add(Op::kMean, {scalar}), Error);
  EXPECT_THROW(graph.add(Op::kLog, {99}), Error);
  EXPECT_THROW(graph.output(series), Error);
}

const Survey kSurvey{{{.name = "a"}, {.name = "b"}}, false, true, false, 1, 16};

std::vector<double> random_counts(size_t size) {
  const auto whole = *rc::gen::container<std::vector<int>>(size, rc::gen::inRange(1, 1000));
  return {whole.begin(), whole.end()};
}

RC_GTEST_PROP(Features, DoNotDependOnTheSampleRate, ()) {
  const FeaturePlan plan{{Grid::Kind::kTime, 1}, {}, shape_recipe(kSurvey, {}, true)};
  std::vector<Channel> fine{counts("a", random_counts(32)), counts("b", random_counts(32))};
  std::vector<Channel> coarse{counts("a", {}), counts("b", {})};
  for (const size_t channel : {0, 1}) {
    const std::vector<double>& values = fine[channel].values;
    for (size_t i = 0; i < 32; i += 2) coarse[channel].values.push_back(values[i] + values[i + 1]);
  }
  RC_ASSERT(features_of(plan, timed(fine, 0.5)) == features_of(plan, timed(coarse, 1)));
}

RC_GTEST_PROP(Features, ThatAreCausalIgnoreTheFuture, ()) {
  const FeaturePlan plan{
      {Grid::Kind::kTime, 1}, {8, 8}, shape_recipe(kSurvey, {.causal = true}, true)};
  const Recording whole =
      timed({counts("a", random_counts(24)), counts("b", random_counts(24))}, 1);
  const std::vector<float> early = features_of(plan, whole.slice(0, 8));
  std::vector<float> all = features_of(plan, whole);
  all.resize(early.size());
  RC_ASSERT(all == early);
}

RC_GTEST_PROP(Features, ThatAreMonotoneNeverFallWithAddedWork, ()) {
  const FeaturePlan plan{
      {Grid::Kind::kTime, 1}, {}, shape_recipe(kSurvey, {.monotone = true}, true)};
  std::vector<Channel> channels{counts("a", random_counts(8)), counts("b", random_counts(8))};
  const std::vector<float> before = features_of(plan, timed(channels, 1));
  for (Channel& channel : channels) {
    for (const double added : random_counts(3)) channel.values.push_back(added);
  }
  const std::vector<float> after = features_of(plan, timed(channels, 1));
  RC_ASSERT(!before.empty());
  for (size_t i = 0; i < before.size(); ++i) RC_ASSERT(after[i] >= before[i]);
}

TEST(Features, AreTheSameFarIntoALongRun) {
  std::vector<double> ramp(10'000);
  for (size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<double>(i);
  const auto means =
      features_of(plan_of(Op::kMean, {Grid::Kind::kRows}, {5, 1}), timed({counts("a", ramp)}, 1));
  ASSERT_EQ(means.size(), ramp.size());
  for (size_t i = 4; i < means.size(); ++i) ASSERT_EQ(means[i], i - 2);
}

std::vector<std::string> names_in(const Graph& graph) {
  std::vector<std::string> names;
  names.reserve(graph.outputs().size());
  for (size_t i = 0; i < graph.outputs().size(); ++i) names.push_back(feature_name(graph, i));
  return names;
}

TEST(Recipes, PairTheCommonestEventsOfAWideTableUnlessItIsVeryLong) {
  const auto names_for = [](size_t runs) {
    Survey found;
    for (size_t i = 0; i < 100; ++i) {
      found.channels.push_back({.name = "e" + std::to_string(i),
                                .runs = runs,
                                .total = 1e3 - i,
                                .active_runs = runs - i});
    }
    return names_in(amounts_recipe(found, {}, /*many_ratios=*/true));
  };
  EXPECT_THAT(names_for(1'000), ::testing::SizeIs(100 + 40 * 39 / 2));
  EXPECT_THAT(names_for(1'000), ::testing::Contains("e39 / e38"));
  EXPECT_THAT(names_for(1'000'000), ::testing::SizeIs(100 + 1));
}

TEST(Recipes, FollowTheCourseOfALongRunOnlyIfTheModelMayWaitForItsEnd) {
  const Survey found{.channels = {{.name = "a", .runs = 1}}, .timed = true, .typical_steps = 100};
  EXPECT_THAT(names_in(shape_recipe(found, {}, true)),
              ::testing::IsSupersetOf({"spread of log a/s, 20-30% into the run",
                                       "mean a/s, 60-100% into the run, over that at 0-3%"}));
  EXPECT_TRUE(shape_recipe(found, {.causal = true}, true).traits().causal);
}

}  // namespace
}  // namespace telltale
