#pragma once

#include <span>
#include <vector>

#include "base/matrix.h"
#include "models/packed_trees.h"
#include "models/tree.h"

namespace telltale {

/// A bias plus the sum of some trees' outputs: the form of single trees, forests and boosting.
class TreeEnsemble {
 public:
  /// Throws if a tree is malformed or too large.
  TreeEnsemble(std::vector<Tree> trees, size_t feature_count, float bias = 0);

  const std::vector<Tree>& trees() const { return trees_; }
  float bias() const { return packed_.base; }
  size_t feature_count() const { return packed_.feature_count; }

  float margin(std::span<const float> row) const { return packed_.score(row); }
  void margins(const Matrix& rows, std::span<float> out) const { packed_.score(rows, out); }

  /// Credits each step down a tree to the feature that decided it (Saabas's decomposition).
  double attribute(std::span<const float> row, std::span<double> contributions) const;
  void mark_used(std::vector<bool>& used) const;
  TreeEnsemble keep(std::span<const uint32_t> features) const;

 private:
  std::vector<Tree> trees_;
  PackedTrees packed_;
};

}  // namespace telltale
