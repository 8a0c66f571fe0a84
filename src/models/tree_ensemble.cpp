#include "models/tree_ensemble.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "models/parts.h"

namespace telltale {
namespace {

bool is_sound(const Tree& tree, size_t feature_count) {
  std::vector<uint8_t> has_parent(tree.size());
  for (const uint32_t i : splits_of(tree)) {
    const TreeNode& node = tree[i];
    if (node.left <= i || node.left - i > kMaxTreeJump || node.left >= tree.size() - 1)
      return false;
    if (node.feature >= feature_count || !std::isfinite(node.threshold)) return false;
    if (has_parent[node.left]++ != 0 || has_parent[node.left + 1]++ != 0) return false;
  }
  return !tree.empty() &&
         std::ranges::all_of(tree, [](const TreeNode& node) { return std::isfinite(node.value); });
}

std::vector<Tree> checked(std::vector<Tree> trees, size_t feature_count) {
  if (feature_count > kMaxFeatures) {
    throw Error(
        fmt::format("{} features are more than the limit of {}", feature_count, kMaxFeatures));
  }
  for (const Tree& tree : trees) {
    if (!is_sound(tree, feature_count)) throw Error("a tree is malformed");
  }
  return trees;
}

}  // namespace

TreeEnsemble::TreeEnsemble(std::vector<Tree> trees, size_t feature_count, float bias)
    : trees_(checked(std::move(trees), feature_count)), packed_(trees_, feature_count, bias) {}

double TreeEnsemble::attribute(std::span<const float> row, std::span<double> contributions) const {
  double baseline = bias();
  for (const Tree& tree : trees_) {
    const TreeNode* node = tree.data();
    baseline += node->value;
    while (!node->is_leaf()) {
      const TreeNode* child = &tree[node->child_for(row)];
      contributions[node->feature] += double{child->value} - node->value;
      node = child;
    }
  }
  return baseline;
}

void TreeEnsemble::mark_used(std::vector<bool>& used) const {
  for (const Tree& tree : trees_) {
    for (const TreeNode& node : tree) {
      if (!node.is_leaf()) used[node.feature] = true;
    }
  }
}

TreeEnsemble TreeEnsemble::keep(std::span<const uint32_t> features) const {
  const std::vector<uint32_t> places = places_among(features, feature_count());
  std::vector<Tree> trees = trees_;
  for (Tree& tree : trees) {
    for (TreeNode& node : tree) node.feature = node.is_leaf() ? 0 : places[node.feature];
  }
  return {std::move(trees), features.size(), bias()};
}

}  // namespace telltale
