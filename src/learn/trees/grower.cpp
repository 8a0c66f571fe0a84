#include "learn/trees/grower.h"

#include <numeric>

namespace telltale {
namespace {

/// Rounding leaves gains of about this share of a node's weight where there is nothing to gain.
constexpr double kLeastGain = 1e-7;

class Grower {
 public:
  Grower(size_t entries, Splitter& splitter, const GrowthLimits& limits, Random& random)
      : splitter_(splitter),
        limits_(limits),
        random_(random),
        features_(splitter.feature_count()),
        sides_(entries),
        right_(entries) {
    std::iota(features_.begin(), features_.end(), 0);
  }

  GrownTree grow(std::span<Entry> entries) {
    tree_.nodes.emplace_back();
    tree_.sums.push_back(sum_of(entries));
    split(0, entries, 0);
    return std::move(tree_);
  }

 private:
  /// Depth first, so that a small subtree's rows stay in the cache until it is done.
  void split(uint32_t node, std::span<Entry> entries, int depth) {
    const Sums sums = tree_.sums[node];
    const bool is_pure = sums.target == 0 || sums.target == sums.weight;
    if (depth >= limits_.depth || entries.size() < 2 || is_pure) return;
    const Cut cut = choose_cut(entries, sums);
    if (cut.gain <= 0) return;

    const size_t left_size = partition(entries, cut);
    const auto left = static_cast<uint32_t>(tree_.nodes.size());
    tree_.nodes[node] = {left, cut.feature, cut.threshold, cut.missing_goes_right};
    tree_.nodes.resize(left + 2);
    tree_.sums.push_back(sum_of(entries.first(left_size)));
    tree_.sums.push_back(sum_of(entries.subspan(left_size)));
    split(left, entries.first(left_size), depth + 1);
    split(left + 1, entries.subspan(left_size), depth + 1);
  }

  /// Draws features, and draws more for as long as none of them can split the node.
  Cut choose_cut(std::span<const Entry> entries, Sums sums) {
    const size_t all = features_.size();
    const size_t at_once = std::min(limits_.features_per_node, all);
    for (size_t first = 0; first < all; first += at_once) {
      const size_t count = std::min(at_once, all - first);
      for (size_t i = first; at_once < all && i < first + count; ++i) {
        std::swap(features_[i], features_[i + random_.below(all - i)]);
      }
      const Cut cut =
          splitter_.find(entries, sums, std::span(features_).subspan(first, count), random_);
      if (cut.gain > kLeastGain * sums.weight) return cut;
      if (cut.gain > -HUGE_VAL && first > 0) break;
    }
    return {};
  }

  /// Keeps the order of rows, which keeps reads of their features moving forwards.
  size_t partition(std::span<Entry> entries, const Cut& cut) {
    splitter_.sides(entries, cut, sides_.data());
    size_t left_size = 0;
    for (size_t i = 0; i < entries.size(); ++i) {
      const Entry entry = entries[i];
      entries[left_size] = right_[i - left_size] = entry;
      left_size += 1 - sides_[i];
    }
    std::copy_n(right_.begin(), entries.size() - left_size, entries.begin() + left_size);
    return left_size;
  }

  Splitter& splitter_;
  const GrowthLimits& limits_;
  Random& random_;
  GrownTree tree_;
  std::vector<uint32_t> features_;
  std::vector<uint8_t> sides_;
  std::vector<Entry> right_;
};

}  // namespace

size_t features_per_node(size_t features, double share) {
  const double root = std::sqrt(features);
  return static_cast<size_t>(std::ceil(std::clamp(share * features, root, 4 * root)));
}

GrownTree grow_tree(std::span<Entry> entries, Splitter& splitter, const GrowthLimits& limits,
                    Random& random) {
  return Grower(entries.size(), splitter, limits, random).grow(entries);
}

void keep_best_splits(GrownTree& tree, size_t most_splits, const Criterion& criterion) {
  if (tree.nodes.size() / 2 <= most_splits) return;
  const auto merit = [&](uint32_t node) { return criterion.merit(tree.sums[node]); };
  const std::vector<uint32_t> splits = splits_of(tree.nodes);
  std::vector<double> best_gain_below(tree.nodes.size());
  for (auto node = splits.rbegin(); node != splits.rend(); ++node) {
    const uint32_t left = tree.nodes[*node].left;
    best_gain_below[*node] = std::max({merit(left) + merit(left + 1) - merit(*node),
                                       best_gain_below[left], best_gain_below[left + 1]});
  }
  std::vector<double> ranked = best_gain_below;
  std::ranges::nth_element(ranked, ranked.begin() + most_splits, std::greater());
  for (const uint32_t node : splits) {
    if (best_gain_below[node] <= ranked[most_splits]) tree.nodes[node].left = 0;
  }
}

}  // namespace telltale
