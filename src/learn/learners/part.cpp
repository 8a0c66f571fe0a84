#include "learn/learners/part.h"

#include "learn/trees/conjunction.h"
#include "learn/trees/gain_ratio.h"

namespace telltale {
namespace {

struct Leaf {
  Conjunction path;
  double weight = 0;
};

/// The heaviest leaf of the partial tree below `path`. It is that node itself if the tree is a
/// leaf.
Leaf heaviest_leaf(GainRatio& splitter, std::span<const Entry> entries, Sums sums,
                   const Conjunction& path) {
  const auto split = path.size() < kDeepestSplit ? splitter.choose(entries, sums) : std::nullopt;
  if (!split) return {path, sums.weight};

  const auto sides = splitter.divide(entries, *split);
  const std::array side_sums{sum_of(sides[0]), sum_of(sides[1])};
  const auto purity = [](Sums side) {
    return Criterion{.entropy = true}.merit(side) / side.weight;
  };
  const bool right_first = purity(side_sums[1]) > purity(side_sums[0]);
  Leaf heaviest;
  for (const bool right : {right_first, !right_first}) {
    Conjunction longer = path;
    longer.push_back(
        {split->feature, split->last_left_bin, right, split->missing_goes_right() == right});
    Leaf leaf = heaviest_leaf(splitter, sides[right], side_sums[right], longer);
    const bool is_subtree = leaf.path.size() > longer.size();
    if (leaf.weight > heaviest.weight) heaviest = std::move(leaf);
    if (is_subtree) return heaviest;
  }
  const double split_errors = estimated_errors(side_sums[0]) + estimated_errors(side_sums[1]);
  return is_no_worse(estimated_errors(sums), split_errors) ? Leaf{path, sums.weight} : heaviest;
}

}  // namespace

RuleList fit_part(const Examples& examples) {
  const Bins bins(examples.rows);
  GainRatio splitter(bins);
  std::vector<Entry> rest = classification_entries(examples);
  std::vector<Conjunction> rules;
  for (;;) {
    Conjunction rule = heaviest_leaf(splitter, rest, sum_of(rest), {}).path;
    if (rule.empty()) return finish_rules(bins, rules, examples);
    if (remove_covered(bins, rule, rest).weight == 0) {
      // The leaf held only pieces of rows with missing values, so the rule has to take those.
      for (BinCondition& condition : rule) condition.holds_if_missing = true;
      remove_covered(bins, rule, rest);
    }
    rules.push_back(std::move(rule));
  }
}

}  // namespace telltale
