#include "learn/learners/boosted.h"

#include "base/statistics.h"
#include "learn/trees/best_splitter.h"
#include "learn/trees/grower.h"

namespace telltale {
namespace {

constexpr Criterion kNewtonGain{.ridge = 1, .least_leaf_weight = 0.1};
/// A bin with no weight counts as empty, so a sure row must keep a little.
constexpr double kLeastCurvature = 1e-6;

}  // namespace

TreeEnsemble fit_boosted(const Examples& examples, const BoostSettings& settings) {
  const size_t features = examples.rows.columns();
  const GrowthLimits limits{settings.depth, features_per_node(features, settings.feature_share)};
  const auto newton_step = [&](Sums sums) {
    return settings.learning_rate * sums.target / (sums.weight + kNewtonGain.ridge);
  };
  const auto class_weights = examples.class_weights();
  const Bins bins(examples.rows);
  BestSplitter splitter(bins, kNewtonGain);
  Random random(settings.seed);

  std::vector<Tree> trees;
  std::vector<float> margins(examples.labels.size());
  std::vector<float> steps(margins.size());
  std::vector<Entry> entries;
  while (trees.size() < settings.trees) {
    entries.clear();
    for (uint32_t row = 0; row < margins.size(); ++row) {
      if (random.uniform() >= settings.row_share) continue;
      const uint8_t label = examples.labels[row];
      const double p = sigmoid(margins[row]);
      const double curvature = std::max(p * (1 - p), kLeastCurvature);
      entries.push_back({row, static_cast<float>(class_weights[label] * (label - p)),
                         static_cast<float>(class_weights[label] * curvature)});
    }
    trees.push_back(finish_tree(grow_tree(entries, splitter, limits, random), newton_step));
    PackedTrees(std::span(trees).last(1), features, 0).score(examples.rows, steps);
    for (size_t row = 0; row < margins.size(); ++row) margins[row] += steps[row];
  }
  return {std::move(trees), features};
}

}  // namespace telltale
