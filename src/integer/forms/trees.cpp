#include "integer/forms/parts.h"

namespace telltale::integer {
namespace {

/// Past this, comparators side by side would fill a large FPGA, and the trees are walked instead.
constexpr size_t kMostParallelSplits = 2'048;

Value leaf_number(const Context& context, const Tree& tree, uint32_t at, const Parts& parts,
                  Outcomes& outcomes) {
  const TreeNode& node = tree[at];
  if (node.is_leaf()) return outcomes.number_of(parts.share(node.value));
  const Value left = leaf_number(context, tree, node.left, parts, outcomes);
  const Value right = leaf_number(context, tree, node.left + 1, parts, outcomes);
  return select(is_above(context, node.feature, node.threshold, node.missing_goes_right), right,
                left);
}

size_t depth_of(const Tree& tree) {
  std::vector<size_t> depths(tree.size());
  for (const uint32_t i : splits_of(tree))
    depths[tree[i].left] = depths[tree[i].left + 1] = depths[i] + 1;
  return std::ranges::max(depths);
}

/// Every walk takes as long as the deepest: a leaf leads to itself.
Value walk(const Context& context, std::span<const Tree> trees, const Parts& parts) {
  Tests tests(context);
  std::vector<int64_t> roots;
  std::vector<int64_t> lefts;
  std::vector<int64_t> shares;
  size_t depth = 1;
  for (const Tree& tree : trees) {
    roots.push_back(std::ssize(lefts));
    depth = std::max(depth, depth_of(tree));
    for (const TreeNode& node : tree) {
      tests.add(node.is_leaf() ? 0 : node.feature, node.is_leaf() ? HUGE_VALF : node.threshold,
                !node.is_leaf() && node.missing_goes_right);
      lefts.push_back(node.is_leaf() ? std::ssize(lefts) : roots.back() + node.left);
      shares.push_back(node.is_leaf() ? parts.share(node.value) : 0);
    }
  }
  Builder& builder = context.builder;
  const Row goes_right = tests.finish();
  const Variable node = builder.variable("node", {0, std::ssize(lefts) - 1});
  const Value share = builder.table("leaves", std::move(shares))(node.get());
  const Value child = builder.table("lefts", std::move(lefts))(node.get()) + goes_right(node.get());
  const Variable total = builder.variable("total", range_of_sum(share, trees.size()));
  const Variable which = builder.counter("which_tree", trees.size());
  total.set(0);
  builder.repeat(which, [&] {
    node.set(builder.table("roots", roots)(which.get()));
    builder.repeat(builder.counter("depth", depth), [&] { node.set(child); });
    total.set(total.get() + share);
  });
  return total.get();
}

}  // namespace

Value lower(const Context& context, const TreeEnsemble& form, const Calibration& calibration) {
  const std::vector<Tree>& trees = form.trees();
  const Parts parts(trees.size(), form.bias(), calibration);
  if (trees.empty()) return parts.share(0);
  size_t splits = 0;
  for (const Tree& tree : trees) splits += tree.size() / 2;
  if (!context.builder.is_parallel() || splits > kMostParallelSplits)
    return parts.log_odds(walk(context, trees, parts));

  return parts.log_odds(context.builder.sum("total", trees.size(), [&](const Value& which) {
    Outcomes outcomes;
    const Value number = leaf_number(context, trees[which.range().low], 0, parts, outcomes);
    return outcomes.look_up(context.builder, number);
  }));
}

}  // namespace telltale::integer
