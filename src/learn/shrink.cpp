#include "learn/shrink.h"

#include <algorithm>

#include "learn/trees/class_counts.h"
#include "learn/trees/grower.h"

namespace telltale {
namespace {

Sums weight_of(const Entry& entry) { return {entry.target, entry.weight}; }

/// Exact, by dynamic programming over how many tests each subtree gets.
class TreeShrinker {
 public:
  TreeShrinker(const Tree& tree, const Examples& examples)
      : tree_(tree), sums_(tree.size()), best_(tree.size()) {
    for (const Entry& entry : classification_entries(examples)) {
      for (uint32_t at = 0;; at = tree[at].child_for(examples.rows.row(entry.row))) {
        sums_[at] = sums_[at] + weight_of(entry);
        if (tree[at].is_leaf()) break;
      }
    }
    for (size_t at = tree.size(); at-- > 0;) choose(at);
  }

  Tree finish() {
    GrownTree kept{tree_, sums_};
    keep(kept.nodes, 0, best_[0].size() - 1);
    return finish_tree(kept, smoothed_log_odds);
  }

 private:
  struct Choice {
    double errors = 0;
    bool splits = false;
    size_t left_tests = 0;
    size_t right_tests = 0;
  };

  void choose(size_t at) {
    std::vector<Choice>& best = best_[at] = {{sums_[at].minority()}};
    if (tree_[at].is_leaf()) return;
    const std::vector<Choice>& left = best_[tree_[at].left];
    const std::vector<Choice>& right = best_[tree_[at].left + 1];
    for (size_t tests = 1; tests <= std::min(kMostExportedTests, left.size() + right.size() - 1);
         ++tests) {
      best.push_back(best.back());
      for (size_t i = 0; i < std::min(tests, left.size()); ++i) {
        const size_t rest = std::min(tests - 1 - i, right.size() - 1);
        const double errors = left[i].errors + right[rest].errors;
        if (errors < best.back().errors) best.back() = {errors, true, i, rest};
      }
    }
  }

  void keep(Tree& nodes, uint32_t at, size_t tests) const {
    const Choice& choice = best_[at][tests];
    if (!choice.splits) {
      nodes[at].left = 0;
      return;
    }
    keep(nodes, nodes[at].left, choice.left_tests);
    keep(nodes, nodes[at].left + 1, choice.right_tests);
  }

  const Tree& tree_;
  std::vector<Sums> sums_;
  std::vector<std::vector<Choice>> best_;  ///< By node, and by the most tests that it may have.
};

/// Greedy: it takes the rule that mends the most errors for each of its tests, and keeps the order.
class RuleShrinker {
 public:
  RuleShrinker(const RuleList& list, const Examples& examples)
      : list_(list), entries_(classification_entries(examples)), covered_(list.rules().size()) {
    for (size_t rule = 0; rule < covered_.size(); ++rule) {
      for (const Entry& entry : entries_) {
        if (list.rules()[rule].holds(examples.rows.row(entry.row)))
          covered_[rule].push_back(entry.row);
      }
    }
  }

  /// With its errors.
  std::pair<RuleList, double> choose(bool otherwise_malicious) const {
    const std::vector<Rule>& rules = list_.rules();
    const auto error = [&](size_t rule, uint32_t row) {
      const bool says = rule < rules.size() ? rules[rule].value > 0 : otherwise_malicious;
      return says ? entries_[row].weight - entries_[row].target : entries_[row].target;
    };
    std::vector<size_t> decider(entries_.size(), rules.size());
    for (size_t room = kMostExportedTests;;) {
      std::vector<double> gains(rules.size());
      for (size_t rule = 0; rule < rules.size(); ++rule) {
        const size_t tests = rules[rule].conditions.size();
        for (const uint32_t row : covered_[rule]) {
          if (tests <= room && rule < decider[row])
            gains[rule] += (error(decider[row], row) - error(rule, row)) / tests;
        }
      }
      const size_t best = std::ranges::max_element(gains) - gains.begin();
      if (gains[best] <= 0) return relearn(decider);
      room -= rules[best].conditions.size();
      for (const uint32_t row : covered_[best]) decider[row] = std::min(decider[row], best);
    }
  }

 private:
  std::pair<RuleList, double> relearn(const std::vector<size_t>& decider) const {
    std::vector<Sums> sums(list_.rules().size() + 1);
    for (const Entry& entry : entries_)
      sums[decider[entry.row]] = sums[decider[entry.row]] + weight_of(entry);
    std::vector<Rule> kept;
    double errors = sums.back().minority();
    for (size_t rule = 0; rule < list_.rules().size(); ++rule) {
      if (sums[rule].weight == 0) continue;
      kept.push_back({list_.rules()[rule].conditions, smoothed_log_odds(sums[rule])});
      errors += sums[rule].minority();
    }
    return {{std::move(kept), smoothed_log_odds(sums.back()), list_.feature_count()}, errors};
  }

  const RuleList& list_;
  std::vector<Entry> entries_;
  std::vector<std::vector<uint32_t>> covered_;  ///< For each rule, the rows for which it holds.
};

}  // namespace

Form shrink(Form form, const Examples& examples) {
  if (const auto* ensemble = std::get_if<TreeEnsemble>(&form.variant())) {
    const std::vector<Tree>& trees = ensemble->trees();
    if (trees.size() != 1 || trees[0].size() / 2 <= kMostExportedTests) return form;
    return Form(TreeEnsemble({TreeShrinker(trees[0], examples).finish()}, form.feature_count()));
  }
  const auto* list = std::get_if<RuleList>(&form.variant());
  if (list == nullptr) return form;
  size_t tests = 0;
  for (const Rule& rule : list->rules()) tests += rule.conditions.size();
  if (tests <= kMostExportedTests) return form;
  const RuleShrinker shrinker(*list, examples);
  const auto [lenient, lenient_errors] = shrinker.choose(false);
  const auto [strict, strict_errors] = shrinker.choose(true);
  return Form(lenient_errors <= strict_errors ? lenient : strict);
}

}  // namespace telltale
