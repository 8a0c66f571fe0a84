#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "models/tree.h"

namespace telltale {

/// Trees laid out for scoring without branches.
///
/// Missing values cost nothing per node: each row is stored twice, once with them as minus infinity
/// and once as plus infinity, and a node reads the copy that sends them its way. A position in that
/// doubled row is a slot.
///
/// Trees of any shape are walked several at a time, to hide the wait for each node. When all are
/// shallow, a batch takes a faster way: every node is tested against a vector of rows at once.
/// Both add the trees in order, so they give the same bits.
struct PackedTrees {
  struct Node {
    float threshold;  ///< In a leaf, the output.
    uint16_t slot;    ///< In a leaf, the last slot, which is always minus infinity.
    uint16_t jump;    ///< To the left child; 0 in a leaf, which so leads to itself.
  };
  /// A node of a complete tree, stored as a heap.
  struct HeapNode {
    float threshold;
    uint32_t slot;
  };

  static constexpr size_t kTreesAtOnce = 10;
  static constexpr int kMaxHeapDepth = 6;

  PackedTrees(std::span<const Tree> trees, size_t features, float bias);

  float score(std::span<const float> row) const;
  void score(const Matrix& rows, std::span<float> out) const;

  size_t slots() const { return 2 * feature_count + 1; }

  size_t feature_count;
  float base;
  std::vector<Node> nodes;
  std::vector<uint32_t> roots;         ///< Padded with empty trees to whole groups.
  std::vector<uint32_t> group_depths;  ///< For each `kTreesAtOnce` trees.
  int heap_depth = 0;                  ///< 0 if some tree is too deep for `heaps`.
  std::vector<HeapNode> heaps;         ///< For each tree, 2^(depth + 1) nodes; the root is at 1.
};

}  // namespace telltale
