#include "learn/learners/c45.h"

#include "learn/trees/gain_ratio.h"
#include "learn/trees/grower.h"

namespace telltale {
namespace {

class C45 {
 public:
  explicit C45(const Bins& bins) : bins_(bins), splitter_(bins) {}

  GrownTree fit(const std::vector<Entry>& entries) {
    nodes_.resize(1);
    grow(0, entries, 0);
    prune(0, entries);
    GrownTree tree;
    for (const auto& [left, split, sums, errors] : nodes_) {
      const float threshold = left == 0 ? 0 : bins_.edges(split.feature)[split.last_left_bin];
      tree.nodes.push_back({left, split.feature, threshold, split.missing_goes_right()});
      tree.sums.push_back(sums);
    }
    return tree;
  }

 private:
  struct Node {
    uint32_t left = 0;  ///< The right child follows it. 0 in a leaf.
    Split split;
    Sums sums;
    double errors = 0;  ///< Estimated, of all leaves below. Set by pruning.
  };

  /// Returns the training errors. A subtree that does not lower them is dropped at once.
  double grow(uint32_t index, std::vector<Entry> entries, int depth) {
    constexpr double kRounding = 1e-3;
    const Sums sums = sum_of(entries);
    const auto split = depth < kDeepestSplit ? splitter_.choose(entries, sums) : std::nullopt;
    if (!split) return sums.minority();
    auto sides = splitter_.divide(std::exchange(entries, {}), *split);
    const auto left = static_cast<uint32_t>(nodes_.size());
    nodes_.resize(left + 2);
    double errors = grow(left, std::move(sides[0]), depth + 1);
    errors += grow(left + 1, std::move(sides[1]), depth + 1);
    if (errors >= sums.minority() - kRounding) return sums.minority();
    nodes_[index] = {left, *split};
    return errors;
  }

  void prune(uint32_t index, std::span<const Entry> entries) {
    Node& node = nodes_[index];
    node.sums = sum_of(entries);
    node.errors = estimated_errors(node.sums);
    if (node.left == 0) return;

    const auto sides = splitter_.divide(entries, node.split);
    prune(node.left, sides[0]);
    prune(node.left + 1, sides[1]);
    const bool right_is_larger = nodes_[node.left + 1].sums.weight > nodes_[node.left].sums.weight;
    const Node& larger = nodes_[node.left + right_is_larger];
    const double as_it_is = nodes_[node.left].errors + nodes_[node.left + 1].errors;
    const double if_raised = errors_with(larger, sides[!right_is_larger]);
    if (is_no_worse(node.errors, std::min(as_it_is, if_raised))) {
      node.left = 0;
    } else if (is_no_worse(if_raised, as_it_is)) {
      node = larger;
      prune(index, entries);
    } else {
      node.errors = as_it_is;
    }
  }

  /// A subtree's estimated errors if more rows came its way. Only those need to be sent down.
  double errors_with(const Node& node, std::span<const Entry> more) {
    if (more.empty()) return node.errors;
    if (node.left == 0) return estimated_errors(node.sums + sum_of(more));
    const auto sides = splitter_.divide(more, node.split);
    return errors_with(nodes_[node.left], sides[0]) + errors_with(nodes_[node.left + 1], sides[1]);
  }

  const Bins& bins_;
  GainRatio splitter_;
  std::vector<Node> nodes_;
};

}  // namespace

TreeEnsemble fit_c45(const Examples& examples) {
  const Bins bins(examples.rows);
  const GrownTree tree = C45(bins).fit(classification_entries(examples));
  return {{finish_tree(tree, smoothed_log_odds)}, examples.rows.columns()};
}

}  // namespace telltale
