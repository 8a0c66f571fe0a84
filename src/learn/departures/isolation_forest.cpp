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
  Isolator(const Matrix& rows, Random random, double value_per_depth, double reach)
      : rows_(rows), random_(random), value_per_depth_(value_per_depth), reach_(reach) {}

  Tree grow() {
    std::vector<size_t> sample(std::min(kRowsPerTree, rows_.rows()));
    for (size_t i = 0; i < sample.size(); ++i) {
      sample[i] = sample.size() == rows_.rows() ? i : random_.below(rows_.rows());
    }
    tree_.resize(1);
    split(0, sample, 0);
    return std::move(tree_);
  }

 private:
  std::optional<TreeNode> draw_cut(std::span<const size_t> sample) {
    const size_t first = random_.below(rows_.columns());
    for (size_t tried = 0; tried < rows_.columns(); ++tried) {
      const uint32_t feature = (first + tried) % rows_.columns();
      float least = HUGE_VALF;
      float most = -HUGE_VALF;
      for (const size_t row : sample) {
        least = std::fmin(least, rows_.row(row)[feature]);
        most = std::fmax(most, rows_.row(row)[feature]);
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
    const size_t right = std::ranges::partition(sample, [&](size_t row) {
                           return !node->goes_right(rows_.row(row)[node->feature]);
                         }).size();
    node->left = tree_.size();
    tree_.resize(tree_.size() + 2);
    split(node->left, sample.first(sample.size() - right), depth + 1);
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
  const double usual = std::max(1.0, usual_depth(std::min(kRowsPerTree, rows.rows())));
  std::vector<Tree> forest;
  forest.reserve(trees);
  for (size_t i = 0; i < trees; ++i) {
    forest.push_back(Isolator(rows, Random(seed, i), -1 / (usual * trees), reach).grow());
  }
  return {std::move(forest), rows.columns(), 1};
}

}  // namespace telltale
