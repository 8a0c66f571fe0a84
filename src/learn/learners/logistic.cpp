#include "learn/learners/logistic.h"

#include <linear.h>

#include <cmath>
#include <memory>
#include <mutex>

#include "learn/standardiser.h"

namespace telltale {
namespace {

/// liblinear shrinks the bias as it does a weight; a large constant feature leaves it nearly free.
constexpr double kBiasFeature = 10;

}  // namespace

Linear fit_logistic(const Examples& examples, double cost) {
  static std::once_flag silenced;
  std::call_once(silenced, [] { set_print_string_function([](const char*) {}); });

  const Standardiser standard(examples.rows);
  const int features = static_cast<int>(examples.rows.columns());
  std::vector<feature_node> nodes;
  nodes.reserve(examples.rows.rows() * (features + 2));
  std::vector<feature_node*> rows;
  for (size_t row = 0; row < examples.rows.rows(); ++row) {
    rows.push_back(nodes.data() + nodes.size());
    for (int i = 0; i < features; ++i)
      nodes.push_back({i + 1, standard(examples.rows.row(row), i)});
    nodes.push_back({features + 1, kBiasFeature});
    nodes.push_back({-1, 0});
  }

  std::vector<double> labels(examples.labels.begin(), examples.labels.end());
  std::array<int, 2> classes{0, 1};
  std::array<double, 2> class_weights = examples.class_weights();
  const problem data{static_cast<int>(rows.size()), features + 1, labels.data(), rows.data(),
                     kBiasFeature};
  const parameter settings{.solver_type = L2R_LR,
                           .eps = 1e-3,
                           .C = cost,
                           .nr_weight = 2,
                           .weight_label = classes.data(),
                           .weight = class_weights.data()};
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
