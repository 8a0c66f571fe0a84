#include "learn/departures/isolation_forest.h"

#include <algorithm>
#include <numbers>
#include <optional>

#include "base/random.h"

namespace telltale {
namespace {

constexpr size_t kRowsPerTree = 256;
constexpr int kMostDepth = 8;

/// The mean depth at which random cuts would isolate one of that many rows.
double usual_depth(size_t count) {
  const auto rows = static_cast<double>(count);
  if (count <= 2) return count == 2 ? 1 : 0;
  return 2 * (std::log(rows - 1) + std::numbers::egamma) - 2 * (rows - 1) / rows;
}

class Isolator {
 public:
  /// For the tree at `index` of a forest of `trees`.
  Isolator(const Matrix& rows, uint64_t seed, size_t index, size_t trees, double reach)
      : rows_(rows),
        random_(seed, index),
        value_per_depth_(-1 / (std::max(1.0, usual_depth(sample_size())) * trees)),
        reach_(reach) {}

  Tree grow() {
    std::vector<size_t> sample(sample_size());
    for (size_t i = 0; i < sample.size(); ++i) {
      sample[i] = sample.size() == rows_.rows() ? i : random_.below(rows_.rows());
    }
    tree_.reserve(2 * sample.size());
    tree_.resize(1);
    split(0, sample, 0);
    return std::move(tree_);
  }

 private:
  size_t sample_size() const { return std::min(kRowsPerTree, rows_.rows()); }

  std::optional<TreeNode> draw_cut(std::span<const size_t> sample) {
    const size_t first = random_.below(rows_.columns());
    for (size_t tried = 0; tried < rows_.columns(); ++tried) {
      const uint32_t feature = (first + tried) % rows_.columns();
      float least = HUGE_VALF;
      float most = -HUGE_VALF;
      for (const size_t row : sample) {
        // In this order of arguments, they pass over a missing value.
        least = std::min(least, rows_.row(row)[feature]);
        most = std::max(most, rows_.row(row)[feature]);
      }
      if (least >= most) continue;
      const auto cut = static_cast<float>(
          std::lerp(least, most, std::lerp(-reach_, 1 + reach_, random_.uniform())));
      return TreeNode{0, feature, cut, random_.below(2) == 1};
    }
    return std::nullopt;
  }

  void split(size_t index, std::span<size_t> sample, int depth) {
    std::optional<TreeNode> node = depth < kMostDepth ? draw_cut(sample) : std::nullopt;
    if (!node) {
      tree_[index].value =
          static_cast<float>(value_per_depth_ * (depth + usual_depth(sample.size())));
      return;
    }
    // Unlike std::partition, this does not branch on a cut, which no predictor can learn.
    size_t left = 0;
    for (size_t& row : sample) {
      const bool goes_right = node->goes_right(rows_.row(row)[node->feature]);
      std::swap(row, sample[left]);
      left += !goes_right;
    }
    const size_t right = sample.size() - left;
    node->left = tree_.size();
    tree_.resize(tree_.size() + 2);
    split(node->left, sample.first(left), depth + 1);
    split(node->left + 1, sample.last(right), depth + 1);
    node->value = std::lerp(tree_[node->left].value, tree_[node->left + 1].value,
                            static_cast<float>(right) / static_cast<float>(sample.size()));
    tree_[index] = *node;
  }

  const Matrix& rows_;
  Random random_;
  double value_per_depth_;
  double reach_;
  Tree tree_;
};

}  // namespace

TreeEnsemble fit_isolation_forest(const Matrix& rows, size_t trees, uint64_t seed, double reach) {
  std::vector<Tree> forest;
  forest.reserve(trees);
  for (size_t i = 0; i < trees; ++i) forest.push_back(Isolator(rows, seed, i, trees, reach).grow());
  return {std::move(forest), rows.columns(), 1};
}

Tree fit_isolation_tree(const Matrix& rows, uint64_t seed) {
  return Isolator(rows, seed, 0, 1, 0).grow();
}

}  // namespace telltale
