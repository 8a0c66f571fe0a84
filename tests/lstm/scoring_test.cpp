#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <numeric>

#include "models/form.h"
#include "models/lstm/masker.h"
#include "reference.h"

namespace telltale::testing {
namespace {

struct Shape {
  size_t features;
  size_t hidden;
  size_t steps;
};

TEST(Lstm, AgreesWithAPlainReferenceOnEveryVectorTarget) {
  Random random(1);
  for (const auto [features, hidden, steps] : {Shape{0, 16, 3},
                                               {2, 16, 1},
                                               {16, 32, 50},
                                               {3, 16, 64},
                                               {21, 48, 65},
                                               {5, 32, 112},
                                               {37, 16, 113}}) {
    const Lstm form = arbitrary_lstm(random, features, hidden);
    const Matrix rows = arbitrary_rows(random, features, steps);
    const auto expected = ReferenceLstm(form).run(rows);
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      SCOPED_TRACE(std::string(hwy::TargetName(target)) + ", steps " + std::to_string(steps));
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_NEAR(form.margin(rows), expected.margin, 1e-5);
      const std::vector<float> evidence = form.evidence(rows);
      ASSERT_EQ(evidence.size(), steps);
      for (size_t i = 0; i < steps; ++i) EXPECT_NEAR(evidence[i], expected.evidence[i], 3e-5);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

class ArbitraryLstm : public ::testing::Test {
 protected:
  static constexpr size_t kFeatures = 6;

  Random random_{2};
  const Lstm form_ = arbitrary_lstm(random_, kFeatures, 16);
  const Matrix rows_ = arbitrary_rows(random_, kFeatures, 130);
};

TEST_F(ArbitraryLstm, ScoresOverlappingWindowsEachAfresh) {
  const std::vector<Sequence> windows{{rows_, 0, 70}, {rows_, 5, 20}, {rows_, 10, 120}};
  const std::vector<float> margins =
      Form(form_).margins(Features(rows_, {{0, 70}, {5, 25}, {10, 130}}));
  for (size_t i = 0; i < windows.size(); ++i) {
    EXPECT_NEAR(margins.at(i), ReferenceLstm(form_).run(windows[i]).margin, 1e-5);
  }
}

TEST_F(ArbitraryLstm, GivesTheSlopeByEachInput) {
  const Matrix gradient = form_.gradient(rows_);
  const ReferenceLstm reference(form_);
  for (const size_t step : {0, 20, 47, 48, 63, 64, 100, 129}) {
    for (size_t i = 0; i < kFeatures; ++i) {
      constexpr float kNudge = 1.0F / 256;
      Matrix rows = rows_;
      rows.row(step)[i] += kNudge;
      const double above = reference.run(rows).margin;
      rows.row(step)[i] -= 2 * kNudge;
      const double slope = (above - reference.run(rows).margin) / (2 * kNudge);
      EXPECT_NEAR(gradient.row(step)[i], slope, 1e-6 + 1e-3 * std::abs(slope)) << step << ' ' << i;
    }
  }
}

TEST_F(ArbitraryLstm, AttributesItsMarginFromMeanRows) {
  Matrix missing(kFeatures);
  while (missing.rows() < rows_.rows()) missing.append(std::vector<float>(kFeatures, NAN));
  std::vector<double> shares(kFeatures);
  const double baseline = form_.attribute(rows_, shares);
  EXPECT_NEAR(baseline, form_.margin(missing), 1e-5);
  EXPECT_NEAR(std::accumulate(shares.begin(), shares.end(), baseline), form_.margin(rows_), 1e-5);
  EXPECT_EQ(shares[0], 0);

  std::vector<double> none(kFeatures);
  EXPECT_EQ(form_.attribute(missing, none), baseline);
  EXPECT_EQ(none, std::vector<double>(kFeatures));
}

TEST_F(ArbitraryLstm, KeepsItsMarginWithoutUnusedFeatures) {
  std::vector<bool> used(kFeatures);
  form_.mark_used(used);
  EXPECT_EQ(used, (std::vector<bool>{false, true, true, true, true, true}));
  Matrix shorter(kFeatures - 1);
  for (size_t step = 0; step < rows_.rows(); ++step) shorter.append(rows_.row(step).subspan(1));
  EXPECT_EQ(form_.keep(std::vector<uint32_t>{1, 2, 3, 4, 5}).margin(shorter), form_.margin(rows_));
}

TEST_F(ArbitraryLstm, ScoresMaskedCopiesAsIfTheyWereWrittenOut) {
  const std::vector<float> baseline{1, NAN, 2, -1, 0, 3};
  const std::vector<uint32_t> features{4, 1, 2};
  LstmMasker masker(form_, rows_, baseline);
  for (int trial = 0; trial < 200; ++trial) {
    Matrix copy = rows_;
    std::vector<LstmMasker::Mask> masks(random_.below(5));
    for (LstmMasker::Mask& mask : masks) {
      // On a grid every other time, so that chunks meet the same masks again.
      const size_t grid = trial % 2 == 0 ? 1 : 16;
      mask.first = random_.below(rows_.rows()) / grid * grid;
      mask.steps = std::min(random_.below(50) / grid * grid, rows_.rows() - mask.first);
      mask.features = std::span(features).first(random_.below(4));
      for (size_t step = mask.first; step < mask.first + mask.steps; ++step) {
        if (mask.features.empty()) std::ranges::copy(baseline, copy.row(step).begin());
        for (const uint32_t i : mask.features) copy.row(step)[i] = baseline[i];
      }
    }
    ASSERT_EQ(masker.margin(masks), form_.margin(copy)) << trial;
  }
}

TEST_F(ArbitraryLstm, RefusesWhatItCannotScore) {
  EXPECT_THROW(form_.margin(Matrix(kFeatures)), Error);
  EXPECT_THROW(form_.margin(Matrix(kFeatures + 1, 4)), Error);
  EXPECT_THROW(form_.gradient(Matrix(kFeatures)), Error);
  EXPECT_THROW(Sequence(rows_, 100, 31), Error);
  EXPECT_THROW(Sequence(rows_, 1, SIZE_MAX), Error);

  EXPECT_THROW(LstmMasker(form_, rows_, std::vector<float>(kFeatures - 1)), Error);
  LstmMasker masker(form_, rows_, std::vector<float>(kFeatures));
  const std::vector<uint32_t> unknown{kFeatures};
  EXPECT_THROW(masker.margin({{LstmMasker::Mask{129, 2}}}), Error);
  EXPECT_THROW(masker.margin({{LstmMasker::Mask{0, 1, unknown}}}), Error);
}

TEST_F(ArbitraryLstm, IsRebuiltFromSoundPartsOnly) {
  const Standardiser& standard = form_.standard();
  const auto parameters = form_.parameters();
  EXPECT_EQ(Lstm(standard, form_.hidden(), parameters).margin(rows_), form_.margin(rows_));

  for (const size_t hidden : {size_t{0}, size_t{8}, size_t{32}, SIZE_MAX - 15}) {
    EXPECT_THROW(Lstm(standard, hidden, parameters), Error) << hidden;
  }
  EXPECT_THROW(Lstm(standard, 16, parameters.subspan(1)), Error);
  EXPECT_THROW(Lstm({standard.centers, {}}, 16, parameters), Error);
  EXPECT_THROW(Lstm({std::vector<float>(kFeatures, NAN), standard.scales}, 16, parameters), Error);
  for (const float wrong : {NAN, INFINITY, 1e30F}) {
    std::vector<float> spoilt(parameters.begin(), parameters.end());
    spoilt[7] = wrong;
    EXPECT_THROW(Lstm(standard, 16, spoilt), Error) << wrong;
  }
}

}  // namespace
}  // namespace telltale::testing
