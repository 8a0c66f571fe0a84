#include "integer/forms/parts.h"

namespace telltale::integer {
namespace {

struct Choice {
  Value holds;
  Value outcome;
};

/// Whether a missing value must count as above the threshold, for the condition to come out right.
bool missing_is_above(const Condition& condition) {
  return condition.holds_if_missing == condition.above;
}

Choice first_to_hold(std::span<const Choice> choices) {
  if (choices.size() == 1) return choices[0];
  const Choice early = first_to_hold(choices.first(choices.size() / 2));
  const Choice late = first_to_hold(choices.subspan(choices.size() / 2));
  return {early.holds | late.holds, select(early.holds, early.outcome, late.outcome)};
}

Value side_by_side(const Context& context, const RuleList& form, const Parts& parts) {
  Outcomes outcomes;
  std::vector<Choice> choices;
  for (const Rule& rule : form.rules()) {
    std::vector<Value> met;
    for (const Condition& one : rule.conditions) {
      const Value above = is_above(context, one.feature, one.threshold, missing_is_above(one));
      met.push_back(one.above ? above : !above);
    }
    choices.push_back(
        {fold(std::move(met), 1, std::bit_and()), outcomes.number_of(parts.share(rule.value))});
  }
  choices.push_back({1, outcomes.number_of(parts.share(form.otherwise()))});
  return outcomes.look_up(context.builder, first_to_hold(choices).outcome);
}

/// The last rule comes first, so that an earlier one overrules it.
Value in_turn(const Context& context, const RuleList& form, const Parts& parts) {
  Tests tests(context);
  std::vector<int64_t> wanted;
  std::vector<int64_t> ends;
  std::vector<int64_t> shares;
  for (size_t i = form.rules().size(); i-- > 0;) {
    const Rule& rule = form.rules()[i];
    for (const Condition& one : rule.conditions) {
      tests.add(one.feature, one.threshold, missing_is_above(one));
      wanted.push_back(one.above);
      ends.push_back(&one == &rule.conditions.back());
      shares.push_back(parts.share(rule.value));
    }
  }
  Builder& builder = context.builder;
  const Variable at = builder.counter("test", tests.size());
  const Value is_met =
      equal(tests.finish()(at.get()), builder.table("wants_above", wanted)(at.get()));
  const Value ends_rule = builder.table("ends_rule", ends)(at.get());
  const Value share = builder.table("outcomes", shares)(at.get());
  const Value otherwise = parts.share(form.otherwise());
  const Variable holds = builder.variable("holds", kBit);
  const Variable outcome = builder.variable("outcome", share.range().with(otherwise.range()));
  holds.set(1);
  outcome.set(otherwise);
  builder.repeat(at, [&] {
    outcome.set(share, ends_rule & holds.get() & is_met);
    holds.set(ends_rule | (holds.get() & is_met));
  });
  return outcome.get();
}

}  // namespace

Value lower(const Context& context, const RuleList& form, const Calibration& calibration) {
  const Parts parts(1, 0, calibration);
  const bool loops = !context.builder.is_parallel() && !form.rules().empty();
  return (loops ? in_turn : side_by_side)(context, form, parts);
}

}  // namespace telltale::integer
