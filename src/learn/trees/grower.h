#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/random.h"
#include "learn/trees/splitter.h"
#include "models/tree.h"

namespace telltale {

struct GrowthLimits {
  int depth = 64;
  size_t features_per_node = std::numeric_limits<size_t>::max();
};

/// That share of the features, but no fewer than the square root of their number, and no more
/// than four times the root, so that wide tables stay quick.
size_t features_per_node(size_t features, double share);

/// A tree without its outputs, and what reached each node.
struct GrownTree {
  Tree nodes;
  std::vector<Sums> sums;
};

/// Splits `entries` from the top down, for as long as the splitter finds a gain. Reorders them.
GrownTree grow_tree(std::span<Entry> entries, Splitter& splitter, const GrowthLimits& limits,
                    Random& random);

/// Cuts a tree back to at most `most_splits`: those that gain most, and those that lead to them.
void keep_best_splits(GrownTree& tree, size_t most_splits, const Criterion& criterion);

/// The nodes that the root reaches, breadth first, each with the output `value_of(its sums)`.
template <typename ValueOf>
Tree finish_tree(const GrownTree& grown, ValueOf value_of) {
  Tree tree;
  std::vector<uint32_t> queue{0};
  for (size_t i = 0; i < queue.size(); ++i) {
    TreeNode node = grown.nodes[queue[i]];
    node.value = static_cast<float>(value_of(grown.sums[queue[i]]));
    if (node.is_leaf() || queue.size() - i > kMaxTreeJump) {
      node = TreeNode{.value = node.value};
    } else {
      const uint32_t left = std::exchange(node.left, queue.size());
      queue.insert(queue.end(), {left, left + 1});
    }
    tree.push_back(node);
  }
  return tree;
}

}  // namespace telltale
