#include "learn/learners/id3.h"

#include "learn/trees/best_splitter.h"
#include "learn/trees/grower.h"

namespace telltale {
namespace {

/// From the leaves up, drops each subtree that promises no fewer errors than a leaf in its place.
void prune(GrownTree& tree, double caution) {
  std::vector<double> errors(tree.nodes.size());
  for (size_t i = tree.nodes.size(); i-- > 0;) {
    TreeNode& node = tree.nodes[i];
    errors[i] = wilson_upper_limit(tree.sums[i].minority(), tree.sums[i].weight, caution);
    if (node.is_leaf()) continue;
    const double below = errors[node.left] + errors[node.left + 1];
    if (errors[i] <= below) node.left = 0;
    errors[i] = std::min(errors[i], below);
  }
}

}  // namespace

TreeEnsemble fit_id3(const Examples& examples, double caution) {
  const Bins bins(examples.rows);
  BestSplitter splitter(bins, {.entropy = true});
  std::vector<Entry> entries = classification_entries(examples);
  Random unused(0);
  GrownTree grown = grow_tree(entries, splitter, {}, unused);
  if (caution > 0) prune(grown, caution);
  return {{finish_tree(grown, smoothed_log_odds)}, examples.rows.columns()};
}

}  // namespace telltale
