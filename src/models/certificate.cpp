#include "models/certificate.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "features/wording.h"

namespace telltale {
namespace {

/// The feature of a split that has a leaf on its left above one on its right.
std::optional<uint32_t> falling_split(const Tree& tree) {
  std::vector<float> lowest(tree.size());
  std::vector<float> highest(tree.size());
  for (size_t i = tree.size(); i-- > 0;) {
    const TreeNode& node = tree[i];
    if (!node.is_leaf() && highest[node.left] > lowest[node.left + 1]) return node.feature;
    lowest[i] = node.is_leaf() ? node.value : lowest[node.left];
    highest[i] = node.is_leaf() ? node.value : highest[node.left + 1];
  }
  return std::nullopt;
}

/// Empty if there is none.
std::string obstacle(const Model& model) {
  const Graph& graph = model.plan.graph;
  for (size_t i = 0; i < graph.outputs().size(); ++i) {
    if (!graph.traits(graph.outputs()[i]).monotone)
      return fmt::format("added work can lower the feature '{}'", feature_name(graph, i));
  }
  const auto lowers = [&](size_t feature) {
    return fmt::format("more '{}' can lower the score", feature_name(graph, feature));
  };
  if (const auto* linear = std::get_if<Linear>(&model.detector.variant())) {
    const auto negative =
        std::ranges::find_if(linear->weights(), [](float weight) { return weight < 0; });
    if (negative != linear->weights().end()) return lowers(negative - linear->weights().begin());
  } else if (const auto* ensemble = std::get_if<TreeEnsemble>(&model.detector.variant())) {
    for (const Tree& tree : ensemble->trees()) {
      if (const auto feature = falling_split(tree)) return lowers(*feature);
    }
  } else {
    return "only linear models and trees can be proved";
  }
  if (model.calibration.slope < 0 || model.test.score_slope < 0)
    return "the score falls as the margin rises";
  return model.second_stage ? "the second stage can deny an alarm" : "";
}

}  // namespace

Certificate certify_monotone(const Model& model) {
  if (std::string reason = obstacle(model); !reason.empty()) return {false, std::move(reason)};
  if (model.plan.windowing.whole_run()) {
    return {true,
            "raising any count of a run never lowers its score; doing less, or splitting the work "
            "between runs, can"};
  }
  if (model.plan.grid.kind == Grid::Kind::kSampleGroups) {
    return {true,
            "no class of instruction speaks for innocence: more samples of any class never lower a "
            "window's score or take an alarm away; work that crowds samples out of it can"};
  }
  return {true,
          "raising any count of a sample never lowers a window's score or takes an alarm away; "
          "doing less, or working more slowly, can"};
}

}  // namespace telltale
