#include "models/packed_trees.h"

#include <algorithm>

namespace telltale {
namespace {

uint32_t depth_of(const Tree& tree, std::span<const uint32_t> splits) {
  std::vector<uint32_t> depths(tree.size());
  for (const uint32_t i : splits) depths[tree[i].left] = depths[tree[i].left + 1] = depths[i] + 1;
  return std::ranges::max(depths);
}

/// A leaf above the last level is copied down to it.
void fill_heap(const PackedTrees::Node* node, size_t at, std::span<PackedTrees::HeapNode> heap) {
  if (at >= heap.size()) return;
  heap[at] = {node->threshold, node->slot};
  fill_heap(node + node->jump, 2 * at, heap);
  fill_heap(node + node->jump + (node->jump != 0), 2 * at + 1, heap);
}

}  // namespace

PackedTrees::PackedTrees(std::span<const Tree> trees, size_t features, float bias)
    : feature_count(features), base(bias) {
  const auto leaf = [&](float value) { return Node{value, static_cast<uint16_t>(slots() - 1), 0}; };
  size_t node_count = 1;
  for (const Tree& tree : trees) node_count += tree.size();
  nodes.reserve(node_count);
  nodes.push_back(leaf(0));

  group_depths.resize((trees.size() + kTreesAtOnce - 1) / kTreesAtOnce);
  uint32_t deepest = 1;
  for (const Tree& tree : trees) {
    const std::vector<uint32_t> splits = splits_of(tree);
    uint32_t& depth = group_depths[roots.size() / kTreesAtOnce];
    depth = std::max(depth, depth_of(tree, splits));
    deepest = std::max(deepest, depth);
    roots.push_back(nodes.size());
    for (const TreeNode& node : tree) nodes.push_back(leaf(node.value));
    for (const uint32_t i : splits) {
      const TreeNode& node = tree[i];
      const auto slot = static_cast<uint16_t>(node.feature + node.missing_goes_right * features);
      const auto jump = static_cast<uint16_t>(node.left - i);
      nodes[roots.back() + i] = {node.threshold, slot, jump};
    }
  }

  if (deepest <= kMaxHeapDepth) {
    heap_depth = static_cast<int>(deepest);
    const size_t heap_size = size_t{2} << heap_depth;
    heaps.resize(trees.size() * heap_size);
    for (size_t i = 0; i < trees.size(); ++i) {
      fill_heap(&nodes[roots[i]], 1, std::span(heaps).subspan(i * heap_size, heap_size));
    }
  }
  roots.resize(group_depths.size() * kTreesAtOnce, 0);
}

}  // namespace telltale
