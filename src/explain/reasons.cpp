#include "explain/reasons.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "features/wording.h"

namespace telltale {

Attribution::Attribution(const Model& model, std::span<const float> features)
    : model_(model),
      features_(features),
      contributions_(features.size()),
      baseline_(model.calibration.log_odds(model.detector.attribute(features, contributions_))) {
  for (double& contribution : contributions_) contribution *= model.calibration.slope;
}

std::vector<uint32_t> Attribution::strongest(bool towards_malice, size_t most) const {
  std::vector<uint32_t> order;
  for (uint32_t i = 0; i < contributions_.size(); ++i) {
    if (contributions_[i] != 0) order.push_back(i);
  }
  const auto kept = order.begin() + std::min(most, order.size());
  std::ranges::partial_sort(order, kept, {}, [&](uint32_t i) {
    return std::pair(towards_malice ? -contributions_[i] : contributions_[i], i);
  });
  order.erase(kept, order.end());
  return order;
}

Why Attribution::why(bool towards_malice, size_t most_reasons) const {
  const Graph& graph = model_.plan.graph;
  Why why{.baseline = baseline_, .path = path()};
  std::vector<double> untold = contributions_;
  for (const uint32_t i : strongest(towards_malice, most_reasons)) {
    why.reasons.push_back({feature_name(graph, i), natural_value(graph, i, features_[i]),
                           natural_value(graph, i, model_.typical[i]),
                           std::exchange(untold[i], 0)});
  }
  why.rest = std::accumulate(untold.begin(), untold.end(), 0.0);
  return why;
}

std::vector<std::string> Attribution::path() const {
  const auto* ensemble = std::get_if<TreeEnsemble>(&model_.detector.variant());
  if (ensemble == nullptr || ensemble->trees().size() != 1) return {};
  const Graph& graph = model_.plan.graph;
  const Tree& tree = ensemble->trees()[0];
  std::vector<std::string> tests;
  for (const TreeNode* node = tree.data(); !node->is_leaf();
       node = &tree[node->child_for(features_)]) {
    const float x = features_[node->feature];
    const std::string name = feature_name(graph, node->feature);
    tests.push_back(std::isnan(x)
                        ? name + " is missing"
                        : fmt::format("{} {} {:.4g}", name, node->goes_right(x) ? ">" : "<=",
                                      natural_value(graph, node->feature, node->threshold)));
  }
  return tests;
}

}  // namespace telltale
