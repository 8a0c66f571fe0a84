#include <gmock/gmock.h>

#include <cmath>

#include "base/names.h"
#include "base/random.h"
#include "base/statistics.h"
#include "export/vectors.h"
#include "integer/lower.h"
#include "integer/samples.h"
#include "learn/shrink.h"
#include "learn/simulate.h"
#include "learn/train.h"
#include "models/judge.h"
#include "models/model_file.h"

namespace telltale::integer {
namespace {

Dataset runs(uint64_t seed) {
  return simulate({.programs = 16, .rows = 24, .burst_begin = 6, .burst_end = 16, .seed = seed});
}

std::vector<Frame> frames_of(const Model& model, const Dataset& dataset) {
  std::vector<Frame> frames;
  frames.reserve(dataset.runs.size());
  for (const LabelledRun& run : dataset.runs)
    frames.push_back(Framer(model.plan.graph.inputs(), model.plan.grid).frame(run.recording));
  return frames;
}

void expect_the_models_scores(const Model& model, const std::vector<Frame>& frames) {
  const Program program = lower(model);
  double error = 0;
  double windows = 0;
  for (const Frame& frame : frames) {
    const std::vector<double> expected = Judge(model).of_frame(frame).log_odds;
    const std::vector<double> found = log_odds_of(program, model.words, frame);
    ASSERT_EQ(found.size(), expected.size());
    for (size_t i = 0; i < found.size(); ++i, ++windows) {
      ASSERT_EQ(is_missing(found[i]), is_missing(expected[i]));
      error += std::fmax(0, std::abs(sigmoid(found[i]) - sigmoid(expected[i])));
    }
  }
  EXPECT_LT(error / windows, 1e-3);
}

class EveryKindInIntegers : public ::testing::TestWithParam<std::string> {};

TEST_P(EveryKindInIntegers, ScoresAsTheModelDoesAndAlikeInBothStyles) {
  Model model = decode_model(
      encode_model(
          train(runs(1), {.kind = GetParam(), .purpose = "export", .window_steps = 2}).model),
      "m");
  exporting::Job job(model, {.vectors = 500});
  job.real = frames_of(model, runs(2));
  expect_the_models_scores(model, job.real);

  model.words.precision = WordWidths::kMostPrecision;  // Where the numbers are widest.
  const Program parallel = lower(model, Style::kParallel);
  Machine machine(parallel);
  exporting::Bundle bundle;
  add_vectors(job, bundle);
  std::set<Answer> answers;
  for (const exporting::Vector& vector : bundle.played) {
    ASSERT_EQ(machine.step(vector.values, vector.is_last), *vector.expected);
    answers.insert(vector.expected->verdict);
  }
  EXPECT_THAT(answers, ::testing::IsSupersetOf({Answer::kBenign, Answer::kMalicious}));
}

INSTANTIATE_TEST_SUITE_P(Kinds, EveryKindInIntegers, ::testing::ValuesIn(names_in(kinds())));

/// Of all the features that an export can have, over overlapping windows.
Model model_of_shapes() {
  const Dataset data = simulate({.programs = 12, .label_each_row = true});
  Model model = train(data, {.kind = "logistic", .purpose = "live", .window_steps = 12}).model;
  Graph graph;
  const auto inputs = model.plan.graph.inputs();
  std::vector<NodeId> series;
  series.reserve(inputs.size());
  for (const Input& input : inputs) series.push_back(graph.input(input));
  const NodeId ratio = graph.add(Op::kLogRatio, {series[0], series[1]});
  for (const NodeId of : {graph.add(Op::kLog, {series.back()}), ratio}) {
    for (const Op op : {Op::kMean, Op::kMeanStep, Op::kTrend}) graph.output(graph.add(op, {of}));
    for (const double share : {0.0, 1.0}) graph.output(graph.add(Op::kQuantile, {of}, share));
  }
  graph.output(graph.add(Op::kLogRatio,
                         {graph.add(Op::kTotal, {series[0]}), graph.add(Op::kTotal, {series[1]})}));
  model.plan.graph = graph;
  const Frame frame = frames_of(model, data)[0];
  const Features features = Extractor(model.plan).features(frame, std::array{Window{0, 12}});
  const std::vector<float> centers(features.row(0).begin(), features.row(0).end());
  model.detector = Form(Linear(std::vector<float>(centers.size(), 0.5), centers, 0));
  model.calibration = {};
  model.calibration.intercept = -median(Judge(model).of_frame(frame).log_odds);
  model.test.alarm_level = 0.3;
  return model;
}

std::vector<Frame> gappy_frames(const Model& model) {
  std::vector<Frame> frames = frames_of(model, simulate({.rows = 61, .seed = 5}));
  Random random(1);
  for (Frame& frame : frames) {
    const double gaps = std::pow(random.uniform(), 2);
    for (double& value : frame.values) value = random.uniform() < gaps ? kMissing : value;
  }
  return frames;
}

TEST(IntegerWindows, GiveEachFeatureAsTheModelDoesDespiteGaps) {
  const Model model = model_of_shapes();
  expect_the_models_scores(model, gappy_frames(model));
}

TEST(IntegerWindows, RaiseTheAlarmsOfTheSequentialTestAndForgetEachRun) {
  const Model model = in_integers(model_of_shapes());
  const Program program = lower(model);
  Machine machine(program);
  std::set<size_t> counts;
  for (const Frame& frame : gappy_frames(model)) {
    std::vector<bool> alarms;
    for (size_t step = 0; step < frame.steps; ++step) {
      const Result result =
          machine.step(sample_at(model.words, frame, step), step + 1 == frame.steps);
      if (result.verdict != Answer::kWaiting) alarms.push_back(result.alarm);
    }
    const Judgement judgement = Judge(model).of_frame(frame);
    Accumulator accumulator;
    for (size_t i = 0; i < alarms.size(); ++i) {
      if (is_missing(judgement.log_odds[i])) continue;
      const auto ended = accumulator.add(model.test, i, judgement.log_odds[i]);
      EXPECT_EQ(alarms[i], (ended ? ended : accumulator.open_episode())->alarm.has_value());
    }
    counts.insert(judgement.incidents.size());
  }
  EXPECT_GT(counts.size(), 1);
}

/// Bare counts as unlike as those of migrations, cycles and a steady clock.
TEST(IntegerModels, WeighRareEventsBesideCommonOnes) {
  const std::vector<float> centers{2, 3e8F, 1e8F};
  const std::vector<float> spreads{0.5F, 3e7F, 1e4F};
  Model model = train(runs(1), {.kind = "logistic", .purpose = "export", .window_steps = 1}).model;
  Graph& graph = model.plan.graph = Graph();
  model.needs.coverage.assign(centers.size(), 1);
  model.calibration = {};
  model.words = {{{.bits = 12}, {.bits = 33}, {.bits = 31}}, WordWidths::kMostPrecision};
  Frame frame{.steps = 200};
  std::vector<float> scales;
  Random random(5);
  for (size_t i = 0; i < centers.size(); ++i) {
    graph.output(graph.add(Op::kTotal, {graph.input({"e" + std::to_string(i)})}));
    scales.push_back(1 / spreads[i]);
    for (size_t step = 0; step < frame.steps; ++step)
      frame.values.push_back(std::round(centers[i] + spreads[i] * 4 * (random.uniform() - 0.5)));
  }
  for (const Form& form : {Form(Linear(scales, centers, 0)),
                           Form(Perceptron({centers, scales}, {{{1, -1, 1}, 0, 4}}, -2))}) {
    model.detector = form;
    expect_the_models_scores(model, {frame});
    EXPECT_EQ(log_odds_of(lower(model, Style::kParallel), model.words, frame),
              log_odds_of(lower(model, Style::kSmall), model.words, frame));
  }
}

TEST(IntegerModels, StayMonotonic) {
  for (const char* kind : {"boosted", "logistic"}) {
    const Model model =
        train(runs(1), {.kind = kind, .purpose = "export", .window_steps = 1, .monotonic = true})
            .model;
    const Program program = lower(model);
    Machine machine(program);
    Random random(2);
    for (const Frame& frame : frames_of(model, runs(3))) {
      std::vector<int64_t> sample = sample_at(model.words, frame, 0);
      int64_t before = machine.step(sample, true).log_odds;
      for (int added = 0; added < 100; ++added) {
        sample[random.below(sample.size())] +=
            std::llround(std::exp2(0.4 * added * random.uniform()));
        const int64_t after = machine.step(sample, true).log_odds;
        ASSERT_GE(after, std::exchange(before, after));
      }
    }
  }
}

TEST(Shrinking, KeepsWhatMattersOfAnOvergrownTreeOrRuleList) {
  Examples examples{Matrix(3)};
  Random random(4);
  const auto draw = [&] {
    return std::array<float, 3>{static_cast<float>(random.uniform()),
                                static_cast<float>(random.uniform()),
                                static_cast<float>(random.uniform())};
  };
  const auto truth = [](const auto& row) { return (row[0] > 0.5) != (row[1] > 0.3); };
  for (int i = 0; i < 4'000; ++i) {
    const auto row = draw();
    examples.add(row, truth(row) != (random.uniform() < 0.15));
  }
  const Form tree = find_named(kinds(), "id3", "kind").fit(examples, {});
  std::vector<Rule> rules{{{{0, 0.5, true}, {1, 0.3, false}}, 1}, {{{0, 0.5}, {1, 0.3, true}}, 1}};
  for (int i = 0; i < 40; ++i)
    rules.insert(rules.begin() + 1, {{{2, 0.99F - 0.001F * i, true}}, i % 2 == 0 ? 1.0F : -1.0F});

  for (const Form& large : {tree, Form(RuleList(rules, -1, 3))}) {
    const Form small = shrink(large, examples);
    size_t tests = 0;
    if (const auto* list = std::get_if<RuleList>(&small.variant())) {
      for (const Rule& rule : list->rules()) tests += rule.conditions.size();
    } else {
      tests = std::get<TreeEnsemble>(small.variant()).trees()[0].size() / 2;
    }
    EXPECT_LE(tests, kMostExportedTests);
    int right = 0;
    for (int i = 0; i < 1'000; ++i) {
      const auto row = draw();
      right += (small.margin(row) > 0) == truth(row);
    }
    EXPECT_GT(right, 950);
  }
}

}  // namespace
}  // namespace telltale::integer
