#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>

#include "base/parallel.h"
#include "learn/networks/fit_lstm.h"
#include "learn/networks/lstm_loss.h"
#include "reference.h"
#include "simulated_sequences.h"

namespace telltale::testing {
namespace {

TEST(LstmLoss, HasTheNumericalGradientOnEveryVectorTarget) {
  constexpr LstmSettings kSettings{.smoothness = 2, .sparsity = 0.3};
  constexpr double kShare = 0.5;
  Random random(3);
  for (const size_t hidden : {16, 48}) {
    const bool malicious = hidden == 16;
    const Lstm form = arbitrary_lstm(random, 5, hidden);
    const Matrix rows = arbitrary_rows(random, 5, 70);
    ReferenceLstm reference(form);
    const auto loss = [&] {
      const auto result = reference.run(rows);
      return std::log1p(std::exp(malicious ? -result.margin : result.margin)) +
             kSettings.smoothness / 2 * result.mean_jump +
             kSettings.sparsity * result.mean_loudness;
    };
    // From the bias backwards, in ever longer strides, which reaches every part of the weights.
    std::vector<std::pair<size_t, double>> slopes;
    for (size_t back = 1; back <= reference.parameters.size();
         back += 1 + back / (4 + 256 / hidden)) {
      constexpr double kNudge = 1e-6;
      const size_t index = reference.parameters.size() - back;
      const double before = loss();
      reference.parameters[index] += kNudge;
      slopes.emplace_back(index, kShare * (loss() - before) / kNudge);
      reference.parameters[index] -= kNudge;
    }

    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      SCOPED_TRACE(hwy::TargetName(target));
      hwy::SetSupportedTargetsForTest(target);
      const lstm::Transposed transposed(form.weights());
      lstm::Backward backward(form.weights(), transposed);
      lstm::Weights gradient(5, hidden);
      std::vector<LstmLoss::Pick> picks{{0}, {1}};
      LstmLoss ours;
      ours.load(form.standard(), form.weights(), rows, picks);
      EXPECT_NEAR(ours.add_gradient(form.weights(), backward, picks, malicious, kSettings, kShare,
                                    gradient),
                  loss(), 1e-5);
      for (const auto& [index, slope] : slopes) {
        EXPECT_NEAR(gradient.values[index], slope, 2e-6 + 1e-4 * std::abs(slope)) << index;
      }
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(FitLstm, FindsAShortEventAnywhereInALongSequence) {
  SequenceRecipe recipe{.count = 80,
                        .least_steps = 700,
                        .most_steps = 1000,
                        .features = 12,
                        .least_event_steps = 10,
                        .most_event_steps = 10};
  const Lstm form = fit_lstm(SimulatedSequences(recipe, 1).examples, {});
  recipe.count = 20;
  for (const double place : {0.0, 0.5, 1.0}) {
    SCOPED_TRACE(place);
    recipe.place = place;
    const SimulatedSequences unseen(recipe, 2 + 2 * place);
    EXPECT_GE(unseen.accuracy(form), 0.95);

    const Sequence& malicious = unseen.examples[1].sequence;
    const size_t start = unseen.event_starts[1];
    const std::vector<float> evidence = form.evidence(malicious);
    EXPECT_NEAR(std::ranges::max_element(evidence) - evidence.begin(), start + 8, 8);

    std::vector<double> shares(recipe.features);
    form.attribute(malicious, shares);
    const size_t strongest = std::ranges::max_element(shares) - shares.begin();
    EXPECT_EQ(std::ranges::count(SimulatedSequences::kEventFeatures, strongest), 1);
  }
}

TEST(FitLstm, FindsAnEventThatMovesNoMean) {
  const SequenceRecipe recipe{
      .count = 80, .least_steps = 400, .most_steps = 400, .oscillates = true};
  const Lstm form = fit_lstm(SimulatedSequences(recipe, 1).examples, {.is_trial = true});
  EXPECT_GE(SimulatedSequences(recipe, 2).accuracy(form), 0.95);
}

TEST(FitLstm, FindsAFaintLastingChangeThoughOneClassIsRare) {
  SequenceRecipe recipe{.count = 300,
                        .least_steps = 30,
                        .most_steps = 64,
                        .least_event_steps = 64,
                        .most_event_steps = 64,
                        .strength = 0.5,
                        .offset_spread = 0};
  SimulatedSequences data(recipe, 1);
  size_t seen = 0;
  std::erase_if(data.examples, [&](const auto& one) { return one.malicious && ++seen > 15; });
  EXPECT_GE(SimulatedSequences(recipe, 2).accuracy(fit_lstm(data.examples, {})), 0.95);
}

TEST(FitLstm, DependsOnTheSeedAloneAndNotOnThreadsOrVectorWidth) {
  const SimulatedSequences data({.count = 20, .least_steps = 5, .most_steps = 400}, 1);
  const auto fit = [&](uint64_t seed, unsigned threads) {
    set_thread_limit(threads);
    const Lstm form = fit_lstm(data.examples, {.batch = 8, .max_updates = 70, .seed = seed});
    set_thread_limit(0);
    return std::vector(form.parameters().begin(), form.parameters().end());
  };
  const std::vector<float> first = fit(1, 1);
  EXPECT_EQ(fit(1, 3), first);
  EXPECT_NE(fit(2, 1), first);
  if ((hwy::SupportedTargets() & HWY_AVX2) != 0) {
    hwy::SetSupportedTargetsForTest(HWY_AVX2);
    EXPECT_EQ(fit(1, 1), first);
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(FitLstm, CopesWithTooLittleToHoldOut) {
  SimulatedSequences data({.count = 12}, 1);
  const LstmSettings brief{.batch = 4};
  for (SequenceExample& example : data.examples) example.group = example.malicious;
  EXPECT_EQ(data.accuracy(fit_lstm(data.examples, brief)), 1);

  const std::span all(data.examples);
  EXPECT_GT(fit_lstm(all.first(2), brief).margin(all[1].sequence), 0);
  EXPECT_LT(fit_lstm(all.first(1), brief).margin(all[1].sequence), 0);
  EXPECT_GT(fit_lstm(all.last(1), brief).margin(all[0].sequence), 0);
}

TEST(FitLstm, RefusesWhatItCannotLearnFrom) {
  const Matrix rows(3, 5);
  const Matrix wider(4, 5);
  using Examples = std::vector<SequenceExample>;
  EXPECT_THROW(fit_lstm({}, {}), Error);
  EXPECT_THROW(fit_lstm(Examples{{rows}, {wider, true}}, {}), Error);
  EXPECT_THROW(fit_lstm(Examples{{rows}, {{rows, 2, 0}, true}}, {}), Error);
  EXPECT_THROW(fit_lstm(Examples{{rows}, {rows, true}}, {.hidden = 20}), Error);
}

}  // namespace
}  // namespace telltale::testing
