#include "learn/learners/svm.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <libsvm/svm.h>

#include <numeric>

#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"
#include "learn/learners/linear.h"
#include "learn/learners/sparse_problem.h"
#include "models/document.h"

namespace telltale {
namespace {

constexpr size_t kFeatures = 5;
constexpr size_t kConstant = 2;

/// Malicious outside a circle in the first two features, which differ greatly in scale. Of the
/// others, one never varies and two are noise with gaps.
Examples ring(size_t count, uint64_t seed) {
  Random random(seed);
  const auto draw = [&] { return static_cast<float>(2 * random.uniform() - 1); };
  const auto noise = [&] { return random.below(10) == 0 ? NAN : draw(); };
  Examples examples{Matrix(kFeatures)};
  while (examples.labels.size() < count) {
    const float x = draw();
    const float y = draw();
    examples.add(std::array{1e6F * x + 5e6F, y, 7.0F, noise(), noise()}, x * x + y * y > 0.9);
  }
  return examples;
}

/// The margins that libsvm itself gives `fresh`, once trained as `form` was.
std::vector<double> libsvm_margins(const KernelMachine& form, const Examples& training,
                                   const Examples& fresh) {
  const auto input = [&](std::span<const float> row, int i) {
    return form.standard().clipped(row, i);
  };
  SparseProblem<svm_node> known(training, kFeatures, input);
  const svm_problem data{known.size(), known.labels.data(), known.rows.data()};
  svm_parameter settings{C_SVC, form.kernel().shape == SvmKernel::Shape::kRbf ? RBF : POLY};
  settings.degree = form.kernel().degree;
  settings.gamma = 1.0 / (kFeatures - 1);
  settings.coef0 = settings.C = settings.shrinking = 1;
  settings.cache_size = 10;
  settings.eps = 1e-3;
  settings.nr_weight = 2;
  settings.weight_label = known.classes.data();
  settings.weight = known.class_weights.data();
  svm_model* model = svm_train(&data, &settings);

  std::vector<double> margins;
  const SparseProblem<svm_node> asked(fresh, kFeatures, input);
  for (const svm_node* row : asked.rows) {
    double margin = 0;
    const bool malicious = svm_predict_values(model, row, &margin) == 1;
    margins.push_back(malicious ? std::abs(margin) : -std::abs(margin));
  }
  svm_free_and_destroy_model(&model);
  return margins;
}

double accuracy(const Form& form, const Examples& examples) {
  const std::vector<float> margins = form.margins(examples.rows);
  double right = 0;
  for (size_t i = 0; i < margins.size(); ++i) right += (margins[i] > 0) == examples.labels[i];
  return right / margins.size();
}

class EachKernel : public ::testing::TestWithParam<SvmSettings> {
 protected:
  const Examples training_ = ring(400, 1);
  const Examples fresh_ = ring(50, 2);
  const KernelMachine form_ = fit_svm(training_, GetParam());
};

std::string kernel_name(const ::testing::TestParamInfo<SvmSettings>& kernel) {
  return std::array{"Linear", "Cubic", "Rbf"}[kernel.index];
}

INSTANTIATE_TEST_SUITE_P(Svm, EachKernel,
                         ::testing::Values(SvmSettings{SvmKernel::Shape::kPolynomial, 1},
                                           SvmSettings{SvmKernel::Shape::kPolynomial, 3},
                                           SvmSettings{SvmKernel::Shape::kRbf}),
                         kernel_name);

TEST_P(EachKernel, AgreesWithLibsvmOnEveryVectorTarget) {
  const std::vector<double> expected = libsvm_margins(form_, training_, fresh_);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (size_t i = 0; i < expected.size(); ++i) {
      EXPECT_NEAR(form_.margin(fresh_.rows.row(i)), expected[i], 2e-4) << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_P(EachKernel, AttributesItsMarginFromTheMeanRow) {
  const float mean_margin = form_.margin(std::vector<float>(kFeatures, NAN));
  for (size_t i = 0; i < fresh_.rows.rows(); ++i) {
    std::vector<double> shares(kFeatures);
    const double baseline = form_.attribute(fresh_.rows.row(i), shares);
    EXPECT_NEAR(baseline, mean_margin, 2e-4);
    EXPECT_NEAR(std::accumulate(shares.begin(), shares.end(), baseline),
                form_.margin(fresh_.rows.row(i)), 2e-4);
    EXPECT_EQ(shares[kConstant], 0);
  }
}

TEST_P(EachKernel, DropsTheFeatureThatNeverVaried) {
  std::vector<bool> used(kFeatures);
  form_.mark_used(used);
  EXPECT_EQ(used, std::vector({true, true, false, true, true}));
  EXPECT_EQ(form_.keep(std::array{0U, 1U, 3U, 4U}).margin(std::array{5e6F, 0.5F, NAN, 1.0F}),
            form_.margin(std::array{5e6F, 0.5F, -99.0F, NAN, 1.0F}));
}

TEST_P(EachKernel, StaysFiniteOnWildValues) {
  EXPECT_TRUE(std::isfinite(form_.margin(std::array{3e38F, -3e38F, 3e38F, 3e38F, -3e38F})));
}

TEST_P(EachKernel, IsStoredExactlyAndRefusesDamage) {
  const document::Value stored = document::from_form(Form(form_));
  EXPECT_EQ(document::to_form(stored, kFeatures).margins(fresh_.rows),
            Form(form_).margins(fresh_.rows));
  const document::Value one = document::pack(std::vector{1.0F});
  const document::Value damage{{"gamma", -1},   {"degree", 1000}, {"centers", one},
                               {"scales", one}, {"vectors", one}, {"weights", one}};
  for (const auto& [key, value] : damage.items()) {
    document::Value damaged = stored;
    damaged[key] = value;
    EXPECT_THROW(document::to_form(damaged, kFeatures), Error) << key;
  }
}

TEST(Svm, CreditsTheFeatureThatLeftTheCircle) {
  std::vector<double> shares(kFeatures);
  fit_svm(ring(400, 1), {}).attribute(std::array{5e6F, 1.0F, 7.0F, 0.2F, -0.2F}, shares);
  EXPECT_EQ(std::ranges::max_element(shares) - shares.begin(), 1);
}

TEST(Svm, SamplesLargeDataAlikeOnEveryThreadAndInSilence) {
  const Examples training = ring(50'000, 1);
  std::vector<KernelMachine> forms(2, fit_svm(ring(20, 1), {}));
  ::testing::internal::CaptureStdout();
  parallel_for(forms.size(), [&](size_t i) { forms[i] = fit_svm(training, {}); });
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(forms[0].weights(), forms[1].weights());
  EXPECT_LT(forms[0].weights().size(), 2'000);
  EXPECT_GT(accuracy(Form(forms[0]), ring(500, 2)), 0.95);
}

TEST(Svm, FindsARareClassWhicheverComesFirst) {
  for (const bool malicious_first : {false, true}) {
    Examples examples{Matrix(1)};
    for (int i = 0; i < 200; ++i) {
      const int x = malicious_first ? 199 - i : i;
      examples.add(std::array{static_cast<float>(x)}, x >= 195);
    }
    for (const Form& form : {Form(fit_svm(examples, {})), Form(fit_linear_svm(examples, 0.1))}) {
      EXPECT_GT(form.margin(std::array{195.0F}), 0);
      EXPECT_LT(form.margin(std::array{100.0F}), 0);
    }
  }
}

}  // namespace
}  // namespace telltale
