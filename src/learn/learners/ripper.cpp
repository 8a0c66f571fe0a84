#include "learn/learners/ripper.h"

#include <algorithm>

#include "learn/learners/description_length.h"
#include "learn/trees/conjunction.h"
#include "learn/trees/cut_scan.h"

namespace telltale {
namespace {

/// Rules are added until the description is this much longer than the shortest so far.
constexpr double kMostSurplusBits = 64;
/// Two rows, less rounding.
constexpr float kLeastCoverage = 1.999F;
constexpr float kLeastGain = 1e-3F;

/// Every example, with `target` standing for the rarer class.
std::vector<Entry> seeking_the_rarer_class(const Examples& examples) {
  std::vector<Entry> entries = classification_entries(examples);
  if (const auto weights = examples.class_weights(); weights[0] > weights[1]) {
    for (Entry& entry : entries) entry.target = entry.weight - entry.target;
  }
  return entries;
}

/// What a rule is pruned for while rules are added: its precision, drawn towards one half.
double precision(Sums covered) { return (covered.target + 1) / (covered.weight + 2); }
/// And while they are optimised: how far it lowers the errors of the whole set.
double errors_saved(Sums covered) { return 2 * covered.target - covered.weight; }

class Ripper {
 public:
  Ripper(const Bins& bins, const Examples& examples, uint64_t seed)
      : bins_(bins),
        all_(seeking_the_rarer_class(examples)),
        total_(sum_of(all_)),
        random_(seed),
        rules_covering_(all_.size()) {
    for (size_t i = 0; i < bins.feature_count(); ++i) possible_ += 2.0 * bins.edges(i).size();
  }

  std::vector<Conjunction> fit(int optimisations) {
    for (int pass = 0; pass <= optimisations; ++pass) {
      for (Member& member : members_) optimise(member);
      add_rules();
      drop_costly_rules();
    }
    std::vector<Conjunction> rules;
    rules.reserve(members_.size());
    for (Member& member : members_) rules.push_back(std::move(member.rule));
    return rules;
  }

 private:
  /// A rule, with all the rows that it covers.
  struct Member {
    Conjunction rule;
    std::vector<Entry> rows;
  };
  struct Parts {
    std::vector<Entry> growing;
    std::vector<Entry> pruning;
  };

  void add_rules() {
    for (double shortest = bits(); bits() <= shortest + kMostSurplusBits;) {
      const Parts parts = split_uncovered();
      Member member = member_of(pruned(grown({}, parts.growing), parts.pruning, precision));
      if (member.rule.empty()) return;
      const Sums before = covered_;
      enter(member);
      members_.push_back(std::move(member));
      if (errors_saved(covered_ - before) <= 0) return drop(members_.size() - 1);
      shortest = std::min(shortest, bits());
    }
  }

  void optimise(Member& member) {
    leave(member);
    const Parts parts = split_uncovered();
    double shortest = bits_with(member);
    for (const Conjunction& start : {Conjunction(), member.rule}) {
      Member rival = member_of(pruned(grown(start, parts.growing), parts.pruning, errors_saved));
      const double length = rival.rule.empty() ? HUGE_VAL : bits_with(rival);
      if (length >= shortest) continue;
      shortest = length;
      member = std::move(rival);
    }
    enter(member);
  }

  void drop_costly_rules() {
    for (size_t index = members_.size(); index-- > 0;) {
      const double with = bits();
      leave(members_[index]);
      const double without = bits();
      enter(members_[index]);
      if (without <= with) drop(index);
    }
  }

  /// Of each three uncovered rows of a class, one at random is for pruning.
  Parts split_uncovered() {
    Parts parts;
    std::array<size_t, 2> seen{};
    std::array<size_t, 2> drawn{};
    for (const Entry& entry : all_) {
      if (rules_covering_[entry.row] != 0) continue;
      const bool sought = entry.target > 0;
      const size_t place = seen[sought]++ % 3;
      if (place == 0) drawn[sought] = random_.below(3);
      (place == drawn[sought] ? parts.pruning : parts.growing).push_back(entry);
    }
    return parts;
  }

  /// Adds the condition with the most gain until the rule makes no error.
  Conjunction grown(Conjunction rule, std::span<const Entry> growing) {
    std::vector<Entry> rows = covered_by(bins_, rule, growing);
    while (bins_.feature_count() > 0 && sum_of(rows).minority() > 0) {
      scan_cuts(bins_, rows, CutMerit::kCoverage, kLeastCoverage, cuts_);
      const FeatureCut& best = *std::ranges::max_element(cuts_, {}, &FeatureCut::merit);
      if (best.merit < kLeastGain) break;
      rule.push_back({best.feature, best.last_left_bin, best.keeps_right});
      rows = covered_by(bins_, {&rule.back(), 1}, rows);
    }
    return rule;
  }

  /// The first conditions that are worth most; the fewest, if several are.
  Conjunction pruned(Conjunction rule, std::vector<Entry> rows, double (*worth)(Sums)) const {
    size_t best_size = 0;
    double best = -HUGE_VAL;
    for (size_t size = 1; size <= rule.size(); ++size) {
      rows = covered_by(bins_, {&rule[size - 1], 1}, rows);
      if (const double value = worth(sum_of(rows)); value > best) {
        best = value;
        best_size = size;
      }
    }
    rule.resize(best_size);
    return rule;
  }

  Member member_of(const Conjunction& rule) const { return {rule, covered_by(bins_, rule, all_)}; }

  void enter(const Member& member) {
    theory_bits_ += rule_bits(member.rule.size(), possible_);
    for (const Entry& entry : member.rows) {
      if (rules_covering_[entry.row]++ == 0) covered_ = covered_ + Sums{entry.target, entry.weight};
    }
  }
  void leave(const Member& member) {
    theory_bits_ -= rule_bits(member.rule.size(), possible_);
    for (const Entry& entry : member.rows) {
      if (--rules_covering_[entry.row] == 0) covered_ = covered_ - Sums{entry.target, entry.weight};
    }
  }
  void drop(size_t index) {
    leave(members_[index]);
    members_.erase(members_.begin() + index);
  }

  double bits() const { return theory_bits_ + exception_bits(covered_, total_ - covered_); }
  double bits_with(const Member& member) {
    enter(member);
    const double length = bits();
    leave(member);
    return length;
  }

  const Bins& bins_;
  const std::vector<Entry> all_;
  const Sums total_;
  double possible_ = 0;  ///< Conditions.
  Random random_;
  std::vector<FeatureCut> cuts_;

  std::vector<Member> members_;
  // Of the members that have entered. They all name one class, so their order does not matter.
  std::vector<uint32_t> rules_covering_;
  Sums covered_;
  double theory_bits_ = 0;
};

}  // namespace

RuleList fit_ripper(const Examples& examples, uint64_t seed, int optimisations) {
  const Bins bins(examples.rows);
  return finish_rules(bins, Ripper(bins, examples, seed).fit(optimisations), examples);
}

}  // namespace telltale
