#include "features/signal_views.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "features/extractor.h"
#include "features/wording.h"
#include "learn/recipes.h"
#include "learn/train.h"
#include "models/judge.h"
#include "recording/trace_builder.h"

namespace telltale {
namespace {

using ::testing::ElementsAre;
using ::testing::IsNan;

using Values = std::vector<uint64_t>;
constexpr uint64_t kUnknown = 0xbad0bad0bad0bad0;

Recording trace_of(const std::map<std::string, Values>& signals, uint32_t width = 32,
                   double period = 1) {
  TraceBuilder builder;
  for (const auto& signal : signals) builder.add_signal(signal.first, width);
  for (size_t row = 0; row < signals.begin()->second.size(); ++row) {
    size_t index = 0;
    for (const auto& [name, values] : signals) {
      builder.set(index++, Words(&values[row], values[row] == kUnknown ? 0 : 1));
    }
    builder.end_cycle(period * row);
  }
  builder.trace().tick_s = 1e-9;
  Recording recording = std::move(builder).finish("run");
  recording.set_tag("label", "benign");
  return recording;
}

SignalViews views_of(const Recording& run) { return SignalViewer(run).view(*run.signal(0)); }
SignalViews views_of(const Values& values) { return views_of(trace_of({{"r", values}})); }

std::vector<float> signal_features_of(const FeaturePlan& plan, const Recording& recording) {
  const Frame frame = Framer(plan.graph.inputs(), plan.grid).frame(recording);
  const Features matrix = Extractor(plan).features(frame, plan.windowing.windows(frame.steps));
  return {matrix.row(0).data(), matrix.row(0).data() + matrix.rows() * matrix.columns()};
}

TEST(SignalViews, ShowAStrideAConstantTogglingAndALoop) {
  constexpr uint64_t kAt = 0x7000'0000;
  EXPECT_THAT(views_of({3, kAt, kAt + 4096, kAt + 8192, kAt + 8192}).step,
              ElementsAre(0, kFarStep, 4096, 4096, 0));
  EXPECT_THAT(views_of({kAt, 23, kAt, 23, 0xffffffff, kUnknown}).small_value,
              ElementsAre(kNotSmall, 23, kNotSmall, 23, -1, IsNan()));
  EXPECT_THAT(views_of({0xaaaaaaaa, 0x55555555, 0xaaaaaaaa, 0x55555555}).recurrence,
              ElementsAre(0, 0, 32, 32));
  EXPECT_THAT(views_of({kAt, kAt + 4, kAt + 8, kAt + 12, kAt, kAt + 4}).recurrence,
              ElementsAre(0, 0, 0, 0, 16, 16));
}

TEST(SignalViews, EachThreadHasItsOwnHistoryUntilABreak) {
  TraceBuilder builder;
  builder.add_signal("sp", 64);
  for (const uint64_t value : {100, 500, 108, 496, 116}) {
    if (value == 116) builder.add_break();
    builder.set(0, value);
    builder.set_thread({.tid = value < 200 ? 1 : 2});
    builder.end_cycle(0);
  }
  const Recording run = std::move(builder).finish("run");
  EXPECT_THAT(views_of(run).step, ElementsAre(0, 0, 8, -4, 0));
  EXPECT_THAT(views_of(run.slice(2, 4)).step, ElementsAre(8, -4));
}

/// One execution, as it would be with the bases and clocks that `layout_seed` draws.
Recording execution(uint32_t seed, uint32_t layout_seed, uint32_t width) {
  std::mt19937_64 random(seed);
  std::mt19937_64 layout(layout_seed);
  Values bases{1, 2, 3, 4, 5, 6, 7};
  std::ranges::shuffle(bases, layout);
  for (uint64_t& base : bases) base = (base << (width - 3)) + 4096 * (layout() % 4096);
  // Clocks start just above zero, or are about to wrap, or are anywhere.
  const auto start = [&] {
    return Values{layout() % 50, -(layout() % 50), layout()}[layout() % 3];
  };
  uint64_t counter = start();
  uint64_t stamp = start();
  uint64_t retired = start();
  std::map<std::string, Values> signals;
  for (size_t row = 0; row < 200; ++row) {
    signals["a"].push_back(++counter);
    signals["b"].push_back(stamp += 1 + random() % 1'000'000);
    signals["c"].push_back(retired += random() % 3);
    for (const char* name : {"pc", "r0", "r1"}) {
      Values& values = signals[name];
      const uint64_t last = values.empty() ? 0 : values.back();
      const Values choices{last,     last + 8,       last + 8,
                           last + 8, random() % 100, bases[random() % 3] + 64 * (random() % 8)};
      values.push_back(choices[random() % choices.size()]);
    }
  }
  return trace_of(signals, width, 1 + layout() % 9);
}

RC_GTEST_PROP(SignalViews, NeitherBasesNorClocksMoveAFeature,
              (uint32_t seed, uint32_t layout, bool wide)) {
  const Recording one = execution(seed, layout, wide ? 64 : 32);
  const Recording other = execution(seed, layout + 1, wide ? 64 : 32);
  const Survey found = survey(make_dataset({one, other}, "", {}));
  RC_ASSERT(found.channels.size() == 4U);  // The counter and the timestamp are left out.
  const Grid rows{Grid::Kind::kRows};
  for (const FeaturePlan& plan : {FeaturePlan{rows, {1, 1}, levels_recipe(found, {})},
                                  FeaturePlan{rows, {16, 16}, shape_recipe(found, {}, false)},
                                  FeaturePlan{{}, {}, amounts_recipe(found, {})}}) {
    RC_ASSERT(signal_features_of(plan, one) == signal_features_of(plan, other));
  }
}

TEST(SignalViews, SingleStepsGiveWhatWindowsOfOneDo) {
  const Recording run = execution(1, 1, 32);
  const FeaturePlan plan{
      {Grid::Kind::kRows}, {1, 1}, levels_recipe(survey(make_dataset({run}, "", {})), {})};
  const Frame frame = Framer(plan.graph.inputs(), plan.grid).frame(run);
  std::vector<float> one_by_one;
  for (const Window& window : plan.windowing.windows(frame.steps)) {
    const Features row = Extractor(plan).features(frame, {&window, 1});
    one_by_one.insert(one_by_one.end(), row.row(0).begin(), row.row(0).end());
  }
  EXPECT_EQ(signal_features_of(plan, run), one_by_one);
  EXPECT_THAT(feature_channels(plan.graph, 4), ElementsAre("pc"));
  EXPECT_EQ(feature_name(plan.graph, 4), "typical pc step");
}

TEST(SignalViews, ALongGapOrManyUnknownValuesCouldHideAnAttack) {
  const auto run_of = [](double lost_ns, uint64_t unknown_from) {
    TraceBuilder builder;
    builder.add_signal("r", 32);
    builder.trace().tick_s = 1e-9;
    for (uint64_t row = 0; row <= 10; ++row) {
      builder.set(0, Words(&row, row < unknown_from ? 1 : 0));
      if (row == 5 && lost_ns > 0) builder.add_gap("overflow");
      builder.end_cycle(row + (row < 5 ? 0 : lost_ns));
    }
    return std::move(builder).finish("run");
  };
  FeaturePlan plan{{Grid::Kind::kRows}};
  plan.graph.input({"r", View::kStep});
  Framer framer(plan.graph.inputs(), plan.grid);
  const Needs needs = Needs::of(run_of(0, 11), framer.frame(run_of(0, 11)));
  const auto reason = [&](const Recording& run) {
    return needs.gaps(plan, run, framer.frame(run)).value_or(Blindness()).reason;
  };
  EXPECT_EQ(reason(run_of(0.5, 10)), "");
  EXPECT_EQ(reason(run_of(8, 11)), "the samples cover only 50% of the run's time");
  EXPECT_EQ(reason(run_of(0, 5)), "r has a value in only 45% of the cycles");
}

TEST(SignalViews, ATreeOnSingleCyclesTellsAModeFlag) {
  std::mt19937 random(1);
  const auto run_of = [&](bool malicious) {
    Values flag(40);
    Values noise(40);
    for (uint64_t& value : flag) value = malicious ? 17 : random() % 4;
    for (uint64_t& value : noise) value = random() | 1 << 20;
    Recording run = trace_of({{"r3", flag}, {"r4", noise}});
    run.set_tag("label", malicious ? "bot" : "benign");
    return run;
  };
  std::vector<Recording> runs;
  runs.reserve(16);
  for (int i = 0; i < 16; ++i) runs.push_back(run_of(i % 2 == 1));
  const Model model = train(make_dataset(runs, "", {}), {.kind = "tree", .window_steps = 1}).model;
  Judge judge(model);
  EXPECT_EQ(judge(run_of(true)).verdict, Verdict::kMalicious);
  EXPECT_EQ(judge(run_of(false)).verdict, Verdict::kBenign);
  EXPECT_THAT(judge(trace_of({{"other", {1, 2}}})).blindness.reason,
              ::testing::HasSubstr("lacks signals that the model needs: r3"));
}

}  // namespace
}  // namespace telltale
