#include <gmock/gmock.h>

#include <set>

#include "classifiers/drawn.h"
#include "learn/learners/c45.h"
#include "learn/learners/description_length.h"
#include "learn/learners/one_rule.h"
#include "learn/learners/part.h"
#include "learn/learners/ripper.h"
#include "learn/trees/conjunction.h"
#include "learn/trees/gain_ratio.h"
#include "support/vector_targets.h"

namespace telltale {
namespace {

using ::testing::ElementsAre;

bool in_a_box(Row x) { return (x[0] > 0.5 && x[1] > 0.4) || (x[2] < 0.3 && x[3] > 0.3); }
double noisy_boxes(Row x) { return in_a_box(x) ? 0.9 : 0.1; }

Examples with_gaps(Examples examples) {
  Random random(2);
  for (size_t row = 0; row < examples.labels.size(); ++row) {
    for (float& x : examples.rows.row(row)) x = random.below(5) == 0 ? NAN : x;
  }
  return examples;
}

/// The textbook formulas, for the rows at most and above a threshold.
double merit_by_hand(const Examples& examples, size_t feature, float threshold, CutMerit merit) {
  std::array<std::array<double, 2>, 3> counts{};  // Left, right and missing, by class.
  for (size_t row = 0; row < examples.labels.size(); ++row) {
    const float x = examples.rows.row(row)[feature];
    ++counts[std::isnan(x) ? 2 : x > threshold][examples.labels[row]];
  }
  const auto [left, right, missing] = counts;
  if (std::min(left[0] + left[1], right[0] + right[1]) < 5) return 0;
  const auto part = [](double a, double b) { return a == 0 ? 0 : a * std::log(a / (a + b)); };
  const auto entropy = [&](double a, double b) { return -part(a, b) - part(b, a); };
  if (merit == CutMerit::kEntropy) {
    return entropy(left[0] + right[0], left[1] + right[1]) - entropy(left[0], left[1]) -
           entropy(right[0], right[1]);
  }
  return std::max(part(left[1], left[0]) - left[1] * std::log(0.5),
                  part(right[1], right[0]) - right[1] * std::log(0.5));
}

TEST(CutScan, FindsWhatTryingEveryThresholdFinds) {
  const Examples examples = with_gaps(drawn(60, 21, noisy_boxes));
  const Bins bins(examples.rows);
  for (const CutMerit merit : {CutMerit::kEntropy, CutMerit::kCoverage}) {
    std::vector<double> best(bins.feature_count());
    for (size_t i = 0; i < best.size(); ++i) {
      for (const float edge : bins.edges(i)) {
        best[i] = std::max(best[i], merit_by_hand(examples, i, edge, merit));
      }
    }
    on_every_vector_target([&] {
      std::vector<FeatureCut> cuts;
      scan_cuts(bins, classification_entries(examples), merit, 5, cuts);
      for (size_t i = 0; i < best.size(); ++i) {
        EXPECT_NEAR(cuts[i].merit, best[i], 1e-3);
        const float edge = bins.edges(i)[cuts[i].last_left_bin];
        if (best[i] > 0) {
          EXPECT_NEAR(merit_by_hand(examples, i, edge, merit), best[i], 1e-3);
        }
      }
    });
  }
}

TEST(C45, EstimatesErrorsAsInQuinlansBook) {
  EXPECT_NEAR(estimated_errors({0, 6}) / 6, 0.206, 0.001);
  EXPECT_NEAR(estimated_errors({9, 9}) / 9, 0.143, 0.001);
  EXPECT_NEAR(estimated_errors({0, 1}), 0.750, 0.001);
  EXPECT_NEAR(estimated_errors({1, 16}) / 16, 0.157, 0.003);
}

TEST(C45, PrefersGainRatioToGainAmongFeaturesOfAtLeastTheMeanGain) {
  // In bits: feature 0 gains 0.278 at a ratio of 0.278, feature 1 gains 0.236 at 0.328, and
  // feature 2 gains 0.029, which lowers the mean.
  Examples examples{Matrix(3)};
  for (int i = 0; i < 100; ++i) {
    examples.add(std::array<float, 3>{1.F * (i < 80), 1.F * (i < 40), 1.F * (i < 60)}, true);
    examples.add(std::array<float, 3>{1.F * (i < 20), 0, 1.F * (i < 40)}, false);
  }
  const Bins bins(examples.rows);
  EXPECT_EQ(GainRatio(bins).choose(classification_entries(examples), {100, 200})->feature, 1U);
}

TEST(C45, SendsARowWithoutAValueBothWays) {
  Examples examples{Matrix(1)};
  for (const float x : {0.F, 1.F, 1.F, 1.F, NAN}) examples.add({&x, 1}, false);
  const Bins bins(examples.rows);
  const std::vector<Entry> entries{{0, 0, 1}, {1, 0, 1}, {4, 1, 1}};
  const auto sides = GainRatio(bins).divide(entries, {.right_share = 0.75});
  EXPECT_EQ(sum_of(sides[0]).weight, 1.25);
  EXPECT_EQ(sum_of(sides[1]).target, 0.75);
}

/// Of the subtree at `top`, were just `rows` sent down it.
double errors_by_hand(const Tree& tree, uint32_t top, const Examples& examples,
                      const std::vector<size_t>& rows) {
  std::vector<Sums> sums(tree.size());
  for (const size_t row : rows) {
    uint32_t at = top;
    while (!tree[at].is_leaf()) at = tree[at].child_for(examples.rows.row(row));
    sums[at] = sums[at] + Sums{1.0 * examples.labels[row], 1};
  }
  double errors = 0;
  for (const Sums leaf : sums) errors += estimated_errors(leaf);
  return errors;
}

TEST(C45, KeepsNoSubtreeThatALeafOrItsLargerBranchWouldEqual) {
  const Examples examples = drawn(1500, 4, [](Row x) { return in_a_box(x) ? x[1] : x[0] * x[2]; });
  const Tree tree = fit_c45(examples).trees()[0];
  ASSERT_GT(tree.size(), 15U);
  std::vector<std::vector<size_t>> rows(tree.size());
  for (size_t row = 0; row < examples.labels.size(); ++row) rows[0].push_back(row);
  for (const uint32_t i : splits_of(tree)) {
    for (const size_t row : rows[i]) rows[tree[i].child_for(examples.rows.row(row))].push_back(row);
    const uint32_t left = tree[i].left;
    const uint32_t larger = left + (rows[left + 1].size() > rows[left].size());
    const double errors = errors_by_hand(tree, i, examples, rows[i]);
    EXPECT_LT(errors, errors_by_hand(Tree(1), 0, examples, rows[i]));
    EXPECT_LT(errors, errors_by_hand(tree, larger, examples, rows[i]));
  }
}

TEST(TreesAndRules, SeeThroughNoiseAndGaps) {
  const Examples noisy = drawn(1500, 8, noisy_boxes);
  const Examples clean = drawn(500, 8, in_a_box, 2);
  for (const auto& [examples, least] : {std::pair{noisy, 0.96}, {with_gaps(noisy), 0.9}}) {
    EXPECT_GT(accuracy(Form(fit_c45(examples)), clean), least);
    EXPECT_GT(accuracy(Form(fit_part(examples)), clean), least);
    EXPECT_GT(accuracy(Form(fit_ripper(examples, 1)), clean), least);
  }
}

TEST(Part, TakesTheLargestLeafFirst) {
  const auto in_corner = [](Row x) { return x[0] > 0.3 && x[1] > 0.3; };
  const RuleList list = fit_part(drawn(500, 2, in_corner));
  ASSERT_EQ(list.rules().size(), 1U);
  EXPECT_EQ(list.rules()[0].conditions.size(), 2U);
  EXPECT_GT(list.rules()[0].value, 0);
}

TEST(Ripper, FindsTheTwoRulesBehindNoisyLabelsAndFewInNoise) {
  const RuleList list = fit_ripper(drawn(1500, 8, noisy_boxes), 1);
  std::multiset<std::set<uint32_t>> found;
  for (const Rule& rule : list.rules()) {
    std::set<uint32_t> features;
    for (const Condition& condition : rule.conditions) features.insert(condition.feature);
    found.insert(features);
  }
  EXPECT_THAT(found, ElementsAre(ElementsAre(0, 1), ElementsAre(2, 3)));
  EXPECT_LE(fit_ripper(drawn(500, 8, [](Row) { return 0.5; }), 1).rules().size(), 3U);
}

TEST(Ripper, CountsBitsAsWorkedByHand) {
  // Half of: 1 bit for the count, 2 × 2 bits for those chosen, and 6 × log2(4/3) for the others.
  EXPECT_NEAR(rule_bits(2, 8), 3.745, 0.001);
  // log2(13), then 2 of 8 where 2 are expected, then 2 of 4.
  EXPECT_NEAR(exception_bits({6, 8}, {2, 4}), 3.700 + 6.490 + 4, 0.001);
}

TEST(Conjunction, CoversTheSameRowsAsTheRuleThatItBecomes) {
  const Examples examples = with_gaps(drawn(100, 4, noisy_boxes));
  const Bins bins(examples.rows);
  Random random(1);
  for (int attempt = 0; attempt < 200; ++attempt) {
    Conjunction rule(1 + random.below(3));
    for (BinCondition& condition : rule) {
      const uint32_t feature = random.below(2);
      condition = {feature, static_cast<uint8_t>(random.below(bins.edges(feature).size())),
                   random.below(2) == 0, random.below(2) == 0};
    }
    const RuleList list = finish_rules(bins, {&rule, 1}, examples);
    size_t holding = 0;
    for (size_t row = 0; row < 200; ++row)
      holding += list.rule_for(examples.rows.row(row)) != nullptr;
    EXPECT_EQ(covered_by(bins, rule, classification_entries(examples)).size(), holding);
  }
}

TEST(OneRule, ClosesARangeOnlyWithEnoughOfItsClassAndJoinsRangesThatAgree) {
  Examples examples{Matrix(2)};
  float x = 0;
  for (const char label : std::string_view("bmbb"
                                           "mbbb"
                                           "mmbmmm")) {
    examples.add(std::array{7.F, ++x}, label == 'm');
  }
  const LookupTable table = fit_one_rule(examples, 3).tables().at(0);
  EXPECT_EQ(table.axis.feature, 1U);
  EXPECT_THAT(table.axis.edges, ElementsAre(8.5));
  EXPECT_FLOAT_EQ(table.values[0], std::log(3.F / 7));
  EXPECT_FLOAT_EQ(table.values[1], std::log(6.F / 2));
}

}  // namespace
}  // namespace telltale
