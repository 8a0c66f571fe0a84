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
                           const Data& data, bool resample, double feature_share) {
  const std::vector<Entry> all = classification_entries(examples);
  const size_t features = examples.rows.columns();
  const GrowthLimits limits{settings.depth, features_per_node(features, feature_share)};
  const Criterion criterion{.least_leaf_weight =
                                std::min(all.size(), kMostRowsPerTree) / kMostLeaves / 4};
  const auto vote = [&](Sums sums) { return sums.target / sums.weight / settings.trees; };

  std::vector<Tree> trees(settings.trees);
  parallel_for(trees.size(), [&](size_t index) {
    Random random(settings.seed, index);
    std::vector<Entry> entries =
        resample || all.size() > kMostRowsPerTree ? bootstrap(all, random) : all;
    SplitterType splitter(data, criterion);
    trees[index] = finish_tree(grow_tree(entries, splitter, limits, random), vote);
  });
  return {std::move(trees), features, -0.5};
}

}  // namespace

TreeEnsemble fit_forest(const Examples& examples, const ForestSettings& settings) {
  return average_trees<BestSplitter>(examples, settings, Bins(examples.rows), true, 0);
}

TreeEnsemble fit_extra_trees(const Examples& examples, const ForestSettings& settings) {
  return average_trees<RandomSplitter>(examples, settings, transposed(examples.rows), false,
                                       kRandomFeatureShare);
}

}  // namespace telltale
