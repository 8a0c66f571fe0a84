#include <gmock/gmock.h>

#include "base/statistics.h"
#include "classifiers/drawn.h"
#include "learn/learners/backpropagation.h"
#include "learn/learners/bayes_net.h"
#include "learn/learners/discretise.h"
#include "learn/learners/hinge.h"
#include "learn/learners/logistic.h"
#include "learn/learners/logit_boost.h"
#include "learn/learners/naive_bayes.h"
#include "learn/learners/svm.h"
#include "support/vector_targets.h"

namespace telltale {
namespace {

double sloping(Row x) { return sigmoid(6 * x[0] - 3 * x[1] - 1.5); }

TEST(NaiveBayes, GivesTheRatioOfTwoNormalDensities) {
  Examples examples{Matrix(2)};
  for (const float x : {-1.F, 1.F}) examples.add(std::array{x, NAN}, false);
  for (const float x : {2.F, 6.F, NAN}) examples.add(std::array{x, x}, true);
  const Gaussians form = fit_naive_bayes(examples);
  // N(4, 2) against N(0, 1), at 3. No benign row had the second feature.
  EXPECT_NEAR(form.margin(std::array{3.F, 9.F}), -std::log(2) - 0.125 + 4.5, 1e-5);
  EXPECT_EQ(form.margin(std::array{NAN, NAN}), 0);
}

TEST(Discretise, CutsOnlyWhereItPays) {
  // The weather data's temperatures, which Witten and Frank show to be not worth a cut.
  const BinCounts weather{{{1, 1},
                           {0, 1},
                           {1, 1},
                           {1, 1},
                           {1, 1},
                           {0, 1},
                           {1, 2},
                           {2, 2},
                           {0, 1},
                           {1, 1},
                           {1, 1},
                           {0, 1}}};
  EXPECT_TRUE(discretise(weather).last_bins.empty());
  const BinCounts hump{{{2, 40}, {3, 40}, {37, 40}, {36, 40}, {4, 40}, {2, 40}}};
  EXPECT_THAT(discretise(hump).last_bins, ::testing::ElementsAre(1, 3));
}

TEST(BayesNet, CountsARepeatedFeatureOnceAndFallsBackOnItsCopy) {
  Examples examples{Matrix(2)};
  for (int i = 0; i < 2000; ++i) {
    const bool malicious = i % 2 == 0;
    const float x = malicious != (i % 10 < 2);  // Agrees with the class four times in five.
    examples.add(std::array{x, x}, malicious);
  }
  const TableSum form = fit_bayes_net(examples);
  EXPECT_NEAR(form.margin(std::array{1.F, 1.F}), std::log(4), 0.01);
  EXPECT_NEAR(form.margin(std::array{NAN, 0.F}), -std::log(4), 0.01);
}

TEST(Logistic, GivesTheLogOddsOfTwoGroupsAndShrinksThemAtALowCost) {
  Examples examples{Matrix(1)};
  for (int i = 0; i < 100; ++i) {
    examples.add(std::array{1.F * (i < 80)}, true);
    examples.add(std::array{1.F * (i < 20)}, false);
  }
  EXPECT_NEAR(fit_logistic(examples, 1e4).margin(std::array{1.F}), std::log(4), 1e-3);
  // Standardised, the feature is ±1, so the optimum has w = cost × 200 × (0.8 − sigmoid(w)).
  const double w = fit_logistic(examples, 0.01).margin(std::array{1.F});
  EXPECT_NEAR(w, 2 * (0.8 - sigmoid(w)), 1e-3);
}

TEST(LogitBoost, NearsTheTrueWeightsAndLeavesMostOthersAtZero) {
  const Examples examples = drawn(1501, 45, sloping);
  on_every_vector_target([&] {
    const std::vector<float> weights = fit_logit_boost(examples, 1).weights();
    EXPECT_NEAR(weights[0], 6, 1.5);
    EXPECT_NEAR(weights[1], -3, 1);
    EXPECT_GT(std::ranges::count(weights, 0), 20);
  });
}

TEST(Hinge, BothSolversReachLibsvmsMachine) {
  const Examples examples = drawn(300, 5, sloping);
  // That kernel divides the dot product by the number of features, as a lower cost would.
  const KernelMachine expected =
      fit_svm(examples, {.shape = SvmKernel::Shape::kPolynomial, .degree = 1, .cost = 5 * 0.1});
  const Linear smo = fit_smo(examples, 0.1, 1);
  const Linear sgd = fit_sgd(examples, 0.1, 1);
  for (size_t i = 0; i < 50; ++i) {
    const Row row = examples.rows.row(i);
    EXPECT_NEAR(smo.margin(row), expected.margin(row), 0.02);
    EXPECT_NEAR(sgd.margin(row), expected.margin(row), 0.1);
  }
}

TEST(Perceptron, LearnsExclusiveOr) {
  const auto either = [](Row x) { return (x[0] < 0.5) != (x[1] < 0.5); };
  on_every_vector_target([&] {
    EXPECT_GT(accuracy(Form(fit_perceptron(drawn(200, 5, either), 1)), drawn(200, 5, either, 2)),
              0.93);
  });
}

double margin_by_hand(const Perceptron& form, Row row) {
  double margin = form.bias();
  for (const Perceptron::Unit& unit : form.units()) {
    double sum = unit.bias;
    for (size_t i = 0; i < row.size(); ++i) {
      if (!std::isnan(row[i])) sum += unit.weights[i] * std::clamp((row[i] - 1) * 2.0, -10.0, 10.0);
    }
    margin += unit.output / (1 + std::exp(-sum));
  }
  return margin;
}

TEST(Perceptron, ScoresAsAPlainSumOfSigmoidsAloneAndInBatches) {
  Random random(1);
  const auto number = [&] { return static_cast<float>(2 * random.uniform() - 1); };
  for (int attempt = 0; attempt < 20; ++attempt) {
    const size_t features = 1 + random.below(40);
    std::vector<Perceptron::Unit> units(random.below(70));
    for (Perceptron::Unit& unit : units) {
      unit = {std::vector<float>(features), number(), number()};
      std::ranges::generate(unit.weights, number);
    }
    const Perceptron network({std::vector<float>(features, 1), std::vector<float>(features, 2)},
                             units, 0.5);
    Matrix rows(features, random.below(40));
    for (size_t row = 0; row < rows.rows(); ++row) {
      for (float& x : rows.row(row))
        x = std::array{NAN, 3e38F, number(), number()}[random.below(4)];
    }
    on_every_vector_target([&] {
      const std::vector<float> batch = Form(network).margins(rows);
      for (size_t i = 0; i < rows.rows(); ++i) {
        EXPECT_NEAR(batch[i], margin_by_hand(network, rows.row(i)), 2e-5);
        EXPECT_EQ(batch[i], network.margin(rows.row(i)));
      }
    });
  }
}

}  // namespace
}  // namespace telltale
