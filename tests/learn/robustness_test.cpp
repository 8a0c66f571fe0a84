#include "evaluate/robustness.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "base/random.h"
#include "learn/adversary/blends.h"
#include "learn/adversary/guide.h"
#include "learn/adversary/searches.h"
#include "learn/networks/spectral_norm.h"
#include "learn/recipes.h"
#include "learn/simulate.h"
#include "learn/train.h"
#include "models/certificate.h"
#include "models/model_file.h"

namespace telltale {
namespace {

const Dataset& data() {
  static const Dataset dataset =
      simulate({.programs = 40, .rows = 12, .burst_begin = 3, .burst_end = 10});
  return dataset;
}

Frame frame_of(const Model& model, const LabelledRun& run) {
  return Framer(model.plan.graph.inputs(), model.plan.grid).frame(run.recording);
}

const std::vector<Model>& monotone_models() {
  static const std::vector<Model> models = [] {
    std::vector<Model> all;
    for (const char* kind : {"boosted", "logistic", "positive-weights"}) {
      for (const size_t window : {0, 4}) {
        const Model model =
            train(data(), {.kind = kind, .window_steps = window, .monotonic = true}).model;
        all.push_back(decode_model(encode_model(model), "m"));
      }
    }
    return all;
  }();
  return models;
}

RC_GTEST_PROP(Monotonic, NoAdditionLowersAWindowsScoreOrTakesAnAlarmAway, (uint64_t seed)) {
  Random random(seed);
  for (const Model& model : monotone_models()) {
    RC_ASSERT(certify_monotone(model).holds);
    const Frame before = frame_of(model, data().runs[random.below(data().runs.size())]);
    Frame after = before;
    for (double& count : after.values)
      count += random.below(3) == 0 ? std::pow(10, 12 * random.uniform()) : 0;
    const Judgement plain = Judge(model).of_frame(before);
    const Judgement padded = Judge(model).of_frame(after);
    for (size_t i = 0; i < plain.log_odds.size(); ++i)
      RC_ASSERT(padded.log_odds[i] >= plain.log_odds[i]);
    RC_ASSERT(plain.verdict != Verdict::kMalicious || padded.verdict == Verdict::kMalicious);
  }
}

TEST(Monotonic, TheCheckerRefusesWhatCanFall) {
  EXPECT_NE(certify_monotone(train(data(), {.kind = "logistic"}).model).statement.find("can lower"),
            std::string::npos);
  Model model = monotone_models()[0];
  const size_t features = model.typical.size();
  model.detector = Form(Linear(std::vector<float>(features, -1), std::vector<float>(features), 0));
  EXPECT_FALSE(certify_monotone(model).holds);
  // Each split rises, but the left one ends above the right leaf.
  const Tree crossing{{1, 0, 5}, {3, 0, 2}, {.value = 1}, {.value = 0}, {.value = 2}};
  model.detector = Form(TreeEnsemble({crossing}, features));
  EXPECT_FALSE(certify_monotone(model).holds);
}

TEST(Slopes, AgreeWithDifferencesThroughEveryOperation) {
  const Survey found = survey(data());
  for (const Windowing windowing : {Windowing{}, Windowing{5, 2}}) {
    const FeaturePlan plan{{Grid::Kind::kTime, found.step_s},
                           windowing,
                           shape_recipe(found, {}, windowing.whole_run())};
    const Frame frame = Framer(plan.graph.inputs(), plan.grid).frame(data().runs[1].recording);
    const std::vector<Window> windows = windowing.windows(frame.steps);
    Random random(1);
    Matrix weights(plan.graph.outputs().size(), windows.size());
    for (size_t i = 0; i < weights.columns(); ++i) {
      // A quantile between two steps gives its slope to the nearer.
      const Node& node = plan.graph.nodes()[plan.graph.outputs()[i]];
      const bool is_between = node.op == Op::kQuantile && node.from > 0 && node.from < 1;
      for (size_t row = 0; !is_between && row < windows.size(); ++row)
        weights.row(row)[i] = random.uniform() - 0.5;
    }
    const auto weighted_sum = [&](size_t place, double factor) {
      Frame changed = frame;
      changed.values[place] *= factor;
      const Features features = Extractor(plan).features(changed, windows);
      double sum = 0;
      for (size_t row = 0; row < windows.size(); ++row) {
        for (size_t i = 0; i < weights.columns(); ++i)
          sum += std::isnan(features.row(row)[i])
                     ? 0
                     : double{weights.row(row)[i]} * features.row(row)[i];
      }
      return sum;
    };
    const std::vector<double> slopes = Extractor(plan).pull_back(frame, windows, weights);
    for (size_t i = 0; i < slopes.size(); ++i) {
      EXPECT_NEAR(slopes[i] * frame.values[i],
                  (weighted_sum(i, 1.0005) - weighted_sum(i, 0.9995)) / 0.001, 0.03)
          << i;
    }
  }
}

RC_GTEST_PROP(Slopes, OfANetworkAgreeWithDifferencesOfItsMargin, (uint64_t seed)) {
  Random random(seed);
  const size_t features = 1 + random.below(20);
  const auto draw = [&] {
    std::vector<float> values(features);
    for (float& value : values) value = static_cast<float>(2 * random.uniform() - 1);
    return values;
  };
  std::vector<Perceptron::Unit> units(1 + random.below(40));
  for (Perceptron::Unit& unit : units) unit = {draw(), draw()[0], draw()[0]};
  const Form network(Perceptron({draw(), draw()}, units, 0));
  Judgement at{.features = Matrix(features)};
  for (size_t left = 1 + random.below(40); left > 0; --left) at.features.vectors().append(draw());
  at.log_odds.assign(at.features.rows(), 0);  // Each of several windows then counts a half.
  const double weight = at.features.rows() == 1 ? 1 : 0.5;

  const Matrix slopes = slopes_of(network, at);
  const size_t row = random.below(slopes.rows());
  for (size_t i = 0; i < features; ++i) {
    const auto margin = [&](float change) {
      std::vector<float> moved(at.features.row(row).begin(), at.features.row(row).end());
      moved[i] += change;
      return network.margin(moved);
    };
    RC_ASSERT(std::abs(slopes.row(row)[i] - weight * (margin(0.02F) - margin(-0.02F)) / 0.04) <
              2e-3);
  }
}

TEST(Searches, OnlyAddWithinTheBudgetAndFoolAModelOfRatios) {
  for (const char* kind : {"logistic", "mlp", "lstm"}) {
    const Model model = train(data(), {.kind = kind, .window_steps = 0}).model;
    const Judgement start = Judge(model)(data().runs[2].recording);
    ASSERT_EQ(start.verdict, Verdict::kMalicious);
    const std::vector<double> allowance =
        mean_counts(model.plan.graph, benign_frames(data(), model.plan));
    for (const Search search : {fgsm, jsma, deepfool, pgd}) {
      CountArena arena(model, model.detector, start, allowance, 30);
      const Judgement end = arena.judge(search(arena));
      EXPECT_LT(end.score, start.score) << kind;
      for (size_t i = 0; i < end.frame.values.size(); ++i) {
        const double added = end.frame.values[i] - start.frame.values[i];
        EXPECT_TRUE(added >= 0 && added <= 30.01 * allowance[i / end.frame.steps]) << added;
      }
    }
  }
}

TEST(SpectralNorm, IsScaledDownToTheLimit) {
  std::vector<float> matrix{3, 0, 4, 5};  // Its singular values are √45 and √5.
  limit_spectral_norm(matrix, 2, 7);
  EXPECT_EQ(matrix[0], 3);
  limit_spectral_norm(matrix, 2, 1);
  EXPECT_NEAR(matrix[3], 5 / std::sqrt(45), 1e-4);
}

TEST(Blends, KeepAllOfTheWork) {
  FeaturePlan plan{{Grid::Kind::kTime, 1}};
  plan.graph.input({"a"});
  const Frame run{.steps = 2, .values = {6, 12}, .edges_s = {0, 1, 2}, .duration_s = 2};
  const Frame benign{.steps = 1, .values = {3}};
  EXPECT_EQ(mixed(plan, run, benign, 2).values, (std::vector<double>{12, 18}));
  EXPECT_EQ(stretched(plan, run, nullptr, 3).values, (std::vector<double>{2, 2, 2, 4, 4, 4}));
  EXPECT_EQ(stretched(plan, run, &benign, 3).values, (std::vector<double>{4, 4, 4, 6, 6, 6}));
  EXPECT_EQ(stretched(plan, run, nullptr, 2).edges_s, (std::vector<double>{0, 1, 2, 3, 4}));
}

TEST(Robustness, HardeningAndMonotonicityKeepRecallThatAnOrdinaryModelLoses) {
  const auto lost = [](TrainOptions options) {
    options.kind = "logistic";
    options.window_steps = 0;
    double sum = 0;
    for (const RobustnessCurve& curve :
         measure_robustness(data(), {.seed = 1}, options, nullptr).curves) {
      if (curve.perturbation != "pgd" || !curve.physical) continue;
      for (const RobustnessPoint& point : curve.points)
        sum += curve.points[0].recall - point.recall;
    }
    return sum;
  };
  const double ordinary = lost({});
  EXPECT_GT(ordinary, 0.5);
  EXPECT_LT(lost({.harden = true}), ordinary / 2);
  EXPECT_EQ(lost({.monotonic = true}), 0);
}

}  // namespace
}  // namespace telltale
