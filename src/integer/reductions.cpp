#include "integer/reductions.h"

#include <cmath>

#include "integer/fixed_point.h"

namespace telltale::integer {
namespace {

/// A total that is scaled up from fewer steps is no whole number.
constexpr int kFractionBits = 4;

bool is_reduction(const Node& node) {
  return operation(node.op).signature == Signature::kSeriesToScalar;
}

}  // namespace

Reductions::Reductions(Builder& builder, History& history, const Graph& graph,
                       std::span<const Quantity> nodes)
    : builder_(builder),
      history_(history),
      graph_(graph),
      age_(builder.counter("age", history.steps())) {
  for (const Node& node : graph.nodes()) {
    if (!is_reduction(node) || kept_.contains(node.arguments[0])) continue;
    const Quantity& series = nodes[node.arguments[0]];
    kept_[node.arguments[0]] = {history.keep("series", series.value),
                                history.keep("gaps", series.missing)};
  }
}

void Reductions::reduce(std::span<Quantity> nodes, int precision) {
  precision_ = precision;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    const Node& node = graph_.nodes()[id];
    if (is_reduction(node)) nodes[id] = of_node(node, nodes[node.arguments[0]]);
  }
  builder_.repeat(age_, [&] {
    for (const auto& [variable, value] : updates_) variable.set(value);
  });
}

Quantity Reductions::of_node(const Node& node, const Quantity& like) {
  const Series& series = kept_[node.arguments[0]];
  const Value filled = history_.filled();
  const auto was_counted = [&](const Value& age) { return (age < filled) & !series.missing(age); };
  const Value age = age_.get();
  const Value value = series.value(age);
  const Value counted = was_counted(age);
  const auto mean = [&](const Value& of, const Value& counts) {
    Quantity result = total(like, of, counts);
    result.unit /= static_cast<double>(history_.steps());
    return result;
  };
  switch (node.op) {
    case Op::kTotal:
      return total(like, value, counted);
    case Op::kQuantile:
      return extreme(like, value, counted, node.from == 1);
    case Op::kMeanStep:
      return mean(magnitude(value - series.value(age + 1)), counted & was_counted(age + 1));
    case Op::kTrend: {
      const Value half = filled >> 1;
      const Quantity late = mean(value, counted & (age < half));
      const Quantity early = mean(value, counted & !(age < filled - half));
      return {late.value - early.value, late.missing | early.missing, late.unit};
    }
    default:
      return mean(value, counted);
  }
}

Value Reductions::tally(const Value& term) {
  if (const auto known = tallies_.find(term.key()); known != tallies_.end()) return known->second;
  const Variable sum = builder_.variable("tally", range_of_sum(term, history_.steps()));
  sum.set(0);
  updates_.emplace_back(sum, sum.get() + term);
  return tallies_[term.key()] = sum.get();
}

Quantity Reductions::total(Quantity like, const Value& value, const Value& counts) {
  const Value sum = tally(select(counts, value, 0));
  const Value count = tally(counts);
  // What the uncounted steps add, so that a whole window's total is exact.
  const size_t steps = history_.steps();
  std::vector<int64_t> shortfalls(steps + 1);
  for (size_t n = 1; n < steps; ++n)
    shortfalls[n] = fixed(static_cast<double>(steps - n) / static_cast<double>(n), precision_);
  const Value shortfall = builder_.table("shortfalls", std::move(shortfalls))(count);

  const int bits = std::min(kFractionBits, Range::kMostBits - 4 - sum.range().bits());
  const Value counted = sum << bits;
  like.value = counted + narrow(product(sum, shortfall, precision_ - bits), counted.range());
  like.missing = equal(count, 0);
  like.unit = std::ldexp(like.unit, -bits);
  return like;
}

Quantity Reductions::extreme(Quantity like, const Value& value, const Value& counts,
                             bool is_highest) {
  const Variable best = builder_.variable(is_highest ? "highest" : "lowest", value.range());
  best.set(is_highest ? value.range().low : value.range().high);
  const Value is_better = is_highest ? value > best.get() : value < best.get();
  updates_.emplace_back(best, select(counts & is_better, value, best.get()));
  like.value = best.get();
  like.missing = equal(tally(counts), 0);
  return like;
}

}  // namespace telltale::integer
