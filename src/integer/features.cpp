#include "integer/features.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "integer/fixed_point.h"

namespace telltale::integer {
namespace {

/// `signed_log` of each, whose units must be powers of two.
std::vector<Quantity> logs_of(Builder& builder, std::vector<Quantity> all, int precision) {
  std::vector<Value> wholes;
  wholes.reserve(all.size());
  for (const Quantity& one : all)
    wholes.push_back(magnitude(one.value) + (Value(1) << std::max(0, -std::ilogb(one.unit))));
  const std::vector<Value> logs = builder.share(
      "logs", wholes, [&](const Value& whole) { return log2_of(builder, whole, precision); });
  for (size_t i = 0; i < all.size(); ++i) {
    const Value size = logs[i] + (Value(std::ilogb(all[i].unit)) << precision);
    all[i] = {select(all[i].value < 0, 0 - size, size), all[i].missing,
              std::ldexp(std::numbers::ln2, -precision)};
  }
  return all;
}

}  // namespace

FeatureArithmetic::FeatureArithmetic(Builder& builder, const Model& model, bool takes_logs)
    : builder_(builder),
      model_(model),
      graph_(model.plan.graph),
      takes_logs_(takes_logs),
      nodes_(graph_.nodes().size()) {
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = graph_.nodes()[id];
    if (node.op != Op::kInput) continue;
    // Such a step has no verdict, so its arithmetic does not matter.
    const bool blinds = model.plan.windowing.steps <= 1 && is_required(node.input);
    nodes_[id] = {.value = builder.port(kValuesPort)[node.input],
                  .missing = blinds ? 0 : builder.port(kMissingPort)[node.input],
                  .unit = std::ldexp(1, -model.words.inputs[node.input].fraction_bits),
                  .is_count = graph_.inputs()[node.input].view != View::kLevel};
  }
  apply_elementwise(true);
}

bool FeatureArithmetic::is_required(size_t input) const {
  const double coverage = model_.needs.coverage[input];
  return model_.plan.windowing.whole_run() ? coverage > 0 : coverage == 1;
}

Value FeatureArithmetic::sees(std::vector<Value> counted) const {
  std::vector<Value> required;
  for (size_t i = 0; i < counted.size(); ++i) {
    if (is_required(i)) required.push_back(counted[i]);
  }
  const size_t fewest = model_.plan.windowing.whole_run() ? model_.needs.fewest_inputs : 0;
  if (const auto enough = std::max<int64_t>(1, static_cast<int64_t>(fewest));
      std::ssize(required) < enough)
    required.push_back(!(fold(std::move(counted), 0, std::plus()) < enough));
  return fold(std::move(required), 1, std::bit_and());
}

Value FeatureArithmetic::sees_step() const {
  std::vector<Value> counted;
  std::vector<Value> active;
  for (int64_t i = 0; i < std::ssize(graph_.inputs()); ++i) {
    counted.push_back(!builder_.port(kMissingPort)[i]);
    active.push_back(counted.back() & !equal(builder_.port(kValuesPort)[i], 0));
  }
  const bool zeros_are_blind = model_.plan.windowing.whole_run() && model_.needs.active;
  const Value seen = sees(std::move(counted));
  return zeros_are_blind ? seen & fold(active, 0, std::bit_or()) : seen;
}

Value FeatureArithmetic::keep_coverage(History& history) const {
  std::vector<Value> counted;
  counted.reserve(graph_.inputs().size());
  for (int64_t i = 0; i < std::ssize(graph_.inputs()); ++i)
    counted.push_back(history.any("counted", !builder_.port(kMissingPort)[i]));
  return sees(std::move(counted));
}

void FeatureArithmetic::keep(History& history) {
  reductions_.emplace(builder_, history, graph_, nodes_);
}

std::vector<Quantity> FeatureArithmetic::of_window() {
  reductions_->reduce(nodes_, model_.words.precision);
  apply_elementwise(false);
  return outputs();
}

std::vector<Quantity> FeatureArithmetic::of_step() {
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = graph_.nodes()[id];
    if (operation(node.op).signature != Signature::kSeriesToScalar) continue;
    const bool needs_two_steps = node.op == Op::kMeanStep || node.op == Op::kTrend;
    nodes_[id] = needs_two_steps ? Quantity{.missing = 1} : nodes_[node.arguments[0]];
  }
  apply_elementwise(false);
  return outputs();
}

void FeatureArithmetic::apply_elementwise(bool to_series) {
  std::vector<NodeId> ids;
  std::map<NodeId, size_t> log_index;
  std::vector<Quantity> arguments;
  for (NodeId id = 0; id < nodes_.size(); ++id) {
    const Node& node = graph_.nodes()[id];
    if (operation(node.op).signature != Signature::kElementwise ||
        graph_.is_series(id) != to_series)
      continue;
    if (node.op == Op::kLog && !to_series && !takes_logs_) {
      nodes_[id] = nodes_[node.arguments[0]];
      nodes_[id].awaits_log = true;
      continue;
    }
    ids.push_back(id);
    for (const NodeId argument : node.arguments) {
      if (log_index.try_emplace(argument, arguments.size()).second)
        arguments.push_back(nodes_[argument]);
    }
  }
  const std::vector<Quantity> logs =
      logs_of(builder_, std::move(arguments), model_.words.precision);
  for (const NodeId id : ids) {
    const std::vector<NodeId>& of = graph_.nodes()[id].arguments;
    Quantity& result = nodes_[id] = logs[log_index[of[0]]];
    if (graph_.nodes()[id].op == Op::kLog) continue;
    const Quantity& below = logs[log_index[of[1]]];
    result.value = result.value - below.value;
    result.missing = result.missing | below.missing |
                     (equal(nodes_[of[0]].value, 0) & equal(nodes_[of[1]].value, 0));
  }
}

std::vector<Quantity> FeatureArithmetic::outputs() const {
  std::vector<Quantity> features;
  for (const NodeId id : graph_.outputs()) features.push_back(nodes_[id]);
  return features;
}

}  // namespace telltale::integer
