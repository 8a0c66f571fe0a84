#include "learn/learners/forest.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "learn/trees/bins.h"
#include "learn/trees/random_splitter.h"
#include "support/vector_targets.h"

namespace telltale {
namespace {

/// The class follows the last feature, but for one row in `wrong_in`.
Examples noisy_examples(Random& random, size_t features, size_t rows, size_t wrong_in,
                        double gap_share = 0) {
  Examples examples{Matrix(features)};
  std::vector<float> row(features);
  while (examples.labels.size() < rows) {
    for (float& x : row) x = random.uniform() < gap_share ? NAN : random.uniform();
    examples.add(row, (row.back() > 0.5) != (random.below(wrong_in) == 0));
  }
  return examples;
}

RC_GTEST_PROP(RandomSplitter, ReportsTheGainOfTheCutThatItMakesOnEveryProcessor, (uint64_t seed)) {
  Random random(seed);
  const size_t features = 1 + random.below(70);
  const Examples examples =
      noisy_examples(random, features, 40 + random.below(60), 3, random.below(2) * 0.2);
  const Strips strips(examples.rows, 1 + random.below(features), seed);
  const std::vector<Entry> entries = classification_entries(examples);
  std::vector<uint32_t> starts(features);
  std::iota(starts.begin(), starts.end(), 0);
  RandomSplitter splitter(strips, {});
  const auto find = [&] {
    Random draws(seed);
    return splitter.find(entries, sum_of(entries), starts, draws);
  };

  const Cut cut = find();
  RC_PRE(cut.gain > 0);
  std::vector<uint8_t> sides(entries.size());
  splitter.sides(entries, cut, sides.data());
  std::array<Sums, 2> sums;
  for (const Entry& entry : entries) {
    const float x = examples.rows.row(entry.row)[cut.feature];
    const bool right = std::isnan(x) ? cut.missing_goes_right : x > cut.threshold;
    RC_ASSERT(sides[entry.row] == right);
    sums[right] = sums[right] + Sums{entry.target, entry.weight};
  }
  const auto impurity = [](Sums of) { return of.target * (1 - of.target / of.weight); };
  const double fall = impurity(sum_of(entries)) - impurity(sums[0]) - impurity(sums[1]);
  RC_ASSERT(std::abs(cut.gain - fall) < 1e-3);
  on_every_vector_target([&] {
    const Cut other = find();
    RC_ASSERT(other.gain == cut.gain && other.feature == cut.feature);
    RC_ASSERT(other.threshold == cut.threshold);
  });
}

RC_GTEST_PROP(Bins, HoldEachValueBetweenItsEdges, (uint64_t seed)) {
  Random random(seed);
  const Matrix rows = noisy_examples(random, 1 + random.below(20), random.below(300), 2, 0.1).rows;
  const Bins bins(rows);
  bool all_fit = true;
  for (size_t row = 0; row < rows.rows(); ++row) {
    for (size_t feature = 0; feature < rows.columns(); ++feature) {
      const float x = rows.row(row)[feature];
      const std::vector<float>& edges = bins.edges(feature);
      const auto below = std::ranges::lower_bound(edges, x) - edges.begin();
      all_fit &= bins.row(row)[feature] == (std::isnan(x) ? Bins::kMissingBin : below);
    }
  }
  RC_ASSERT(all_fit);
}

size_t nodes_in(const TreeEnsemble& forest) {
  size_t nodes = 0;
  for (const Tree& tree : forest.trees()) nodes += tree.size();
  return nodes;
}

TEST(Forests, KeepWithinTheirRoomAndLoseOnlyNoise) {
  constexpr size_t kRoom = 15'000;
  Random random(1);
  const Examples noisy = noisy_examples(random, 4, 8'000, 5);
  const Examples clean = noisy_examples(random, 4, 1'000, 1'000'000);
  for (const auto fit : {fit_extra_trees, fit_forest}) {
    EXPECT_GT(nodes_in(fit(noisy, {.trees = 20})), 2 * kRoom);
    const TreeEnsemble forest = fit(noisy, {.trees = 20, .most_nodes = kRoom});
    EXPECT_LE(nodes_in(forest), kRoom);
    size_t right = 0;
    for (size_t row = 0; row < clean.labels.size(); ++row)
      right += (forest.margin(clean.rows.row(row)) > 0) == (clean.labels[row] != 0);
    EXPECT_GT(right, 950U);
    EXPECT_EQ(fit(clean, {.trees = 20, .most_nodes = kRoom}).trees().size(), 20U);
  }
}

}  // namespace
}  // namespace telltale
