#include "learn/learners/forest.h"

#include "base/parallel.h"
#include "learn/trees/best_splitter.h"
#include "learn/trees/grower.h"
#include "learn/trees/random_splitter.h"

namespace telltale {
namespace {

// Past these, a forest grows slower and larger much faster than it grows better.
constexpr size_t kMostRowsPerTree = 65'536;
constexpr double kMostLeaves = 4'096;
/// A random threshold is a weak try, so it takes more of them to get past useless features.
constexpr double kRandomFeatureShare = 0.4;

/// Where room is short, large trees are pruned to this, so that there are still many to average.
constexpr size_t kMostNodesInShortRoom = 1'500;

std::vector<Entry> bootstrap(const std::vector<Entry>& all, Random& random) {
  std::vector<uint32_t> rows(std::min(all.size(), kMostRowsPerTree));
  for (uint32_t& row : rows) row = random.below(all.size());
  std::ranges::sort(rows);
  std::vector<Entry> drawn;
  for (const uint32_t row : rows) {
    if (drawn.empty() || drawn.back().row != row) drawn.push_back({row, 0, 0});
    drawn.back().target += all[row].target;
    drawn.back().weight += all[row].weight;
  }
  return drawn;
}

template <typename SplitterType, typename Data>
TreeEnsemble average_trees(const Examples& examples, const ForestSettings& settings,
                           const Data& data, bool resample, size_t draws_per_node) {
  const std::vector<Entry> all = classification_entries(examples);
  const GrowthLimits limits{settings.depth, draws_per_node};
  const Criterion criterion{.least_leaf_weight =
                                std::min(all.size(), kMostRowsPerTree) / kMostLeaves / 4};
  const auto grow = [&](size_t index) {
    Random random(settings.seed, index);
    std::vector<Entry> entries =
        resample || all.size() > kMostRowsPerTree ? bootstrap(all, random) : all;
    SplitterType splitter(data, criterion);
    return grow_tree(entries, splitter, limits, random);
  };

  const GrownTree first = grow(0);  // Shows how much room a tree takes.
  const size_t usual_nodes = std::min(first.nodes.size(), kMostNodesInShortRoom);
  std::vector<Tree> trees(std::clamp<size_t>(settings.most_nodes / usual_nodes, 1, settings.trees));
  const auto vote = [&](Sums sums) { return sums.target / sums.weight / trees.size(); };
  parallel_for(trees.size(), [&](size_t index) {
    GrownTree grown = index == 0 ? first : grow(index);
    keep_best_splits(grown, (settings.most_nodes / trees.size() - 1) / 2, criterion);
    trees[index] = finish_tree(grown, vote);
  });
  return {std::move(trees), examples.rows.columns(), -0.5};
}

}  // namespace

TreeEnsemble fit_forest(const Examples& examples, const ForestSettings& settings) {
  return average_trees<BestSplitter>(examples, settings, Bins(examples.rows), true,
                                     features_per_node(examples.rows.columns(), 0));
}

TreeEnsemble fit_extra_trees(const Examples& examples, const ForestSettings& settings) {
  const Strips strips(examples.rows,
                      features_per_node(examples.rows.columns(), kRandomFeatureShare),
                      settings.seed);
  return average_trees<RandomSplitter>(examples, settings, strips, false, strips.per_node());
}

}  // namespace telltale
