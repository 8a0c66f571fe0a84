#include "models/rule_list.h"

#include <algorithm>

#include "base/error.h"
#include "models/parts.h"

namespace telltale {
namespace {

/// Shares `amount` among the conditions that hold, or among those that fail.
void credit(const Rule& rule, std::span<const float> row, bool holding, double amount,
            std::span<double> contributions) {
  const auto shares = [&](const Condition& condition) { return condition.holds(row) == holding; };
  const auto count = std::ranges::count_if(rule.conditions, shares);
  for (const Condition& condition : rule.conditions) {
    if (shares(condition)) contributions[condition.feature] += amount / count;
  }
}

}  // namespace

bool Rule::holds(std::span<const float> row) const {
  return std::ranges::all_of(conditions, [&](const Condition& test) { return test.holds(row); });
}

RuleList::RuleList(std::vector<Rule> rules, float otherwise, size_t feature_count)
    : rules_(std::move(rules)), otherwise_(otherwise), feature_count_(feature_count) {
  const auto is_sound = [&](const Rule& rule) {
    return !rule.conditions.empty() && std::isfinite(rule.value) &&
           std::ranges::all_of(rule.conditions, [&](const Condition& condition) {
             return condition.feature < feature_count && std::isfinite(condition.threshold);
           });
  };
  if (!std::isfinite(otherwise) || !std::ranges::all_of(rules_, is_sound)) {
    throw Error("a rule is malformed");
  }
}

const Rule* RuleList::rule_for(std::span<const float> row) const {
  const auto found =
      std::ranges::find_if(rules_, [&](const Rule& rule) { return rule.holds(row); });
  return found == rules_.end() ? nullptr : &*found;
}

float RuleList::margin(std::span<const float> row) const {
  const Rule* rule = rule_for(row);
  return rule == nullptr ? otherwise_ : rule->value;
}

void RuleList::margins(const Matrix& rows, std::span<float> out) const {
  score_each(*this, rows, out);
}

double RuleList::attribute(std::span<const float> row, std::span<double> contributions) const {
  if (rules_.empty()) return otherwise_;
  if (const Rule* rule = rule_for(row)) {
    credit(*rule, row, true, rule->value, contributions);
    return 0;
  }
  for (const Rule& rule : rules_) {
    credit(rule, row, false, double{otherwise_} / rules_.size(), contributions);
  }
  return 0;
}

void RuleList::mark_used(std::vector<bool>& used) const {
  for (const Rule& rule : rules_) {
    for (const Condition& condition : rule.conditions) used[condition.feature] = true;
  }
}

RuleList RuleList::keep(std::span<const uint32_t> features) const {
  const std::vector<uint32_t> places = places_among(features, feature_count_);
  std::vector<Rule> rules = rules_;
  for (Rule& rule : rules) {
    for (Condition& condition : rule.conditions) condition.feature = places[condition.feature];
  }
  return {std::move(rules), otherwise_, features.size()};
}

}  // namespace telltale
