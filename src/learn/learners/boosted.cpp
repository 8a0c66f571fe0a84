#include "learn/learners/boosted.h"

#include <array>
#include <numeric>

#include "base/statistics.h"
#include "learn/trees/best_splitter.h"
#include "learn/trees/grower.h"

namespace telltale {
namespace {

constexpr Criterion kNewtonGain{.ridge = 1, .least_leaf_weight = 0.1};
/// A bin with no weight counts as empty, so a sure row must keep a little.
constexpr double kLeastRowCurvature = 1e-6;

/// Takes each row with the chance `share`. Random bits are dear, so one draw serves four rows.
void draw_rows(size_t rows, double share, Random& random, std::vector<Entry>& entries) {
  const auto limit = static_cast<uint32_t>(share * 0x10000);
  entries.resize(rows);
  size_t taken = 0;
  uint64_t bits = 0;
  for (uint32_t row = 0; row < rows; ++row) {
    bits = row % 4 == 0 ? random.bits() : bits >> 16;
    entries[taken].row = row;
    taken += (bits & 0xffff) < limit;
  }
  entries.resize(taken);
}

/// Each split's two sides stay on their own side of the value midway between them.
void keep_increasing(Tree& tree) {
  std::vector<std::pair<float, float>> bounds(tree.size(), {-HUGE_VALF, HUGE_VALF});
  for (const uint32_t i : splits_of(tree)) {
    const auto [low, high] = bounds[i];
    const uint32_t left = tree[i].left;
    const float middle =
        std::clamp(std::midpoint(tree[left].value, tree[left + 1].value), low, high);
    bounds[left] = {low, middle};
    bounds[left + 1] = {middle, high};
    for (const uint32_t child : {left, left + 1})
      tree[child].value = std::clamp(tree[child].value, bounds[child].first, bounds[child].second);
  }
}

/// Reads only the features on each row's path, where the scorer would copy the whole row. Many
/// rows go down a level at a time, so that none waits for another.
void add_outputs(const Tree& tree, int depth, const Matrix& rows, std::span<float> margins) {
  constexpr size_t kRowsAtOnce = 64;
  for (size_t first = 0; first < rows.rows(); first += kRowsAtOnce) {
    const size_t count = std::min(kRowsAtOnce, rows.rows() - first);
    std::array<uint32_t, kRowsAtOnce> places{};
    for (int level = 0; level < depth && tree.size() > 1; ++level) {
      for (size_t i = 0; i < count; ++i) {
        const TreeNode& node = tree[places[i]];
        places[i] += (node.child_for(rows.row(first + i)) - places[i]) * !node.is_leaf();
      }
    }
    for (size_t i = 0; i < count; ++i) margins[first + i] += tree[places[i]].value;
  }
}

}  // namespace

TreeEnsemble fit_boosted(const Examples& examples, const BoostSettings& settings) {
  const size_t features = examples.rows.columns();
  const GrowthLimits limits{settings.depth, features_per_node(features, settings.feature_share)};
  const auto newton_step = [&](Sums sums) {
    return settings.learning_rate * sums.target / (sums.weight + kNewtonGain.ridge);
  };
  const auto class_weights = examples.class_weights();
  const Bins bins(examples.rows);
  Criterion criterion = kNewtonGain;
  criterion.increasing = settings.increasing;
  BestSplitter splitter(bins, criterion);
  Random random(settings.seed);

  std::vector<Tree> trees;
  std::vector<float> margins(examples.labels.size());
  std::vector<Entry> entries;
  while (trees.size() < settings.trees) {
    draw_rows(margins.size(), settings.row_share, random, entries);
    for (Entry& entry : entries) {
      const uint8_t label = examples.labels[entry.row];
      const double p = sigmoid(margins[entry.row]);
      const double curvature = std::max(p * (1 - p), kLeastRowCurvature);
      entry.target = static_cast<float>(class_weights[label] * (label - p));
      entry.weight = static_cast<float>(class_weights[label] * curvature);
    }
    trees.push_back(finish_tree(grow_tree(entries, splitter, limits, random), newton_step));
    if (settings.increasing) keep_increasing(trees.back());
    add_outputs(trees.back(), settings.depth, examples.rows, margins);
  }
  return {std::move(trees), features};
}

}  // namespace telltale
