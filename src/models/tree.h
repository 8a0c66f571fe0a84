#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace telltale {

/// The scorer's packed nodes hold a feature, and the distance to a child, in 16 bits each.
inline constexpr size_t kMaxTreeJump = 65'535;
inline constexpr size_t kMaxFeatures = 32'000;

struct TreeNode {
  uint32_t left = 0;  ///< The right child follows it. 0 in a leaf.
  uint32_t feature = 0;
  float threshold = 0;  ///< Greater values go right.
  bool missing_goes_right = false;
  /// A leaf's output; elsewhere, the mean output of the training rows that came by.
  float value = 0;

  bool is_leaf() const { return left == 0; }
  bool goes_right(float x) const { return std::isnan(x) ? missing_goes_right : x > threshold; }
  uint32_t child_for(std::span<const float> row) const { return left + goes_right(row[feature]); }
};

/// The root comes first, and children come after their parent.
using Tree = std::vector<TreeNode>;

/// The nodes that are not leaves, in order. A loop over these is several times faster than one that
/// tests each node, since no predictor can learn where the leaves are.
inline std::vector<uint32_t> splits_of(const Tree& tree) {
  std::vector<uint32_t> splits(tree.size());
  size_t count = 0;
  for (uint32_t i = 0; i < tree.size(); ++i) {
    splits[count] = i;
    count += !tree[i].is_leaf();
  }
  splits.resize(count);
  return splits;
}

}  // namespace telltale
