#include "learn/learners/svm.h"

#include <libsvm/svm.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>

#include "base/random.h"
#include "learn/learners/sparse_problem.h"
#include "learn/standardiser.h"

namespace telltale {
namespace {

/// Multiplications for the kernel of every pair of rows: a few seconds' worth.
constexpr double kMostWork = 2e9;
constexpr size_t kMostRowsPerClass = 2'500;
/// Holds the kernel of every pair.
constexpr double kCacheMegabytes = 100;

/// All of `examples` if they are few enough; else as many of each class, drawn evenly.
Examples affordable_sample(const Examples& examples, uint64_t seed) {
  const double most_rows = std::sqrt(kMostWork / std::max<size_t>(examples.rows.columns(), 1));
  const size_t most = std::min(kMostRowsPerClass, static_cast<size_t>(most_rows / 2));
  std::array<size_t, 2> wanted{most, most};
  std::array<size_t, 2> left{};
  for (const uint8_t label : examples.labels) ++left[label];

  Random random(seed);
  Examples sample{Matrix(examples.rows.columns())};
  for (size_t row = 0; row < examples.labels.size(); ++row) {
    const uint8_t label = examples.labels[row];
    if (random.below(left[label]--) >= wanted[label]) continue;
    --wanted[label];
    sample.add(examples.rows.row(row), label == 1);
  }
  return sample;
}

}  // namespace

KernelMachine fit_svm(const Examples& examples, const SvmSettings& settings) {
  static std::once_flag silenced;
  std::call_once(silenced, [] { svm_set_print_string_function([](const char*) {}); });

  Standardiser standard = fit_standardiser(examples.rows);
  const int features = static_cast<int>(examples.rows.columns());
  const auto varying = features - std::ranges::count(standard.scales, 0.0F);
  const SvmKernel kernel{settings.shape, 1 / std::max<float>(varying, 1), settings.degree};

  const Examples sample = affordable_sample(examples, settings.seed);
  SparseProblem<svm_node> sparse(sample, features, [&](std::span<const float> row, int i) {
    return standard.clipped(row, i);
  });
  const svm_problem data{sparse.size(), sparse.labels.data(), sparse.rows.data()};
  const svm_parameter parameters{.svm_type = C_SVC,
                                 .kernel_type = kernel.shape == SvmKernel::Shape::kRbf ? RBF : POLY,
                                 .degree = kernel.degree,
                                 .gamma = kernel.gamma,
                                 .coef0 = 1,
                                 .cache_size = kCacheMegabytes,
                                 .eps = 1e-3,
                                 .C = settings.cost,
                                 .nr_weight = 2,
                                 .weight_label = sparse.classes.data(),
                                 .weight = sparse.class_weights.data(),
                                 .shrinking = 1};
  const auto destroy = [](svm_model* fitted) { svm_free_and_destroy_model(&fitted); };
  const std::unique_ptr<svm_model, decltype(destroy)> fitted(svm_train(&data, &parameters));

  // libsvm's margin favours the class that it met first.
  const double sign = fitted->label[0] == 1 ? 1 : -1;
  Matrix vectors(features);
  std::vector<float> weights;
  for (int i = 0; i < fitted->l; ++i) {
    vectors.append(sample.rows.row(fitted->sv_indices[i] - 1));
    weights.push_back(static_cast<float>(sign * fitted->sv_coef[0][i]));
  }
  return {kernel, std::move(standard), std::move(vectors), std::move(weights),
          static_cast<float>(-sign * fitted->rho[0])};
}

}  // namespace telltale
