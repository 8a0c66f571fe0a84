#include "learn/learners/linear.h"

#include <linear.h>

#include <memory>
#include <mutex>

#include "learn/learners/sparse_problem.h"
#include "learn/standardiser.h"

namespace telltale {
namespace {

/// liblinear shrinks the bias as it does a weight; a large constant feature leaves it nearly free.
constexpr double kBiasFeature = 10;

}  // namespace

Linear fit_linear_svm(const Examples& examples, double cost) {
  static std::once_flag silenced;
  std::call_once(silenced, [] { set_print_string_function([](const char*) {}); });

  const Standardiser standard = fit_standardiser(examples.rows);
  const int features = static_cast<int>(examples.rows.columns());
  SparseProblem<feature_node> sparse(examples, features + 1,
                                     [&](std::span<const float> row, int i) {
                                       return i < features ? standard(row, i) : kBiasFeature;
                                     });
  const problem data{sparse.size(), features + 1, sparse.labels.data(), sparse.rows.data(),
                     kBiasFeature};
  // A primal solver: the dual ones draw on `rand`, which all threads share.
  const parameter settings{.solver_type = L2R_L2LOSS_SVC,
                           .eps = 1e-3,
                           .C = cost,
                           .nr_weight = 2,
                           .weight_label = sparse.classes.data(),
                           .weight = sparse.class_weights.data()};
  const auto destroy = [](model* fitted) { free_and_destroy_model(&fitted); };
  const std::unique_ptr<model, decltype(destroy)> fitted(train(&data, &settings));

  // liblinear numbers the classes as it meets them.
  const int malicious = fitted->label[0] == 1 ? 0 : 1;
  std::vector<float> weights(features);
  for (int i = 0; i < features; ++i) {
    weights[i] =
        static_cast<float>(get_decfun_coef(fitted.get(), i + 1, malicious)) * standard.scales[i];
  }
  return {std::move(weights), standard.centers,
          static_cast<float>(get_decfun_bias(fitted.get(), malicious))};
}

}  // namespace telltale
