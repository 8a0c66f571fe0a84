#include "features/graph.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"

namespace telltale {
namespace {

Traits both(const Traits& a, const Traits& b) {
  return {a.causal && b.causal, a.monotone && b.monotone, a.exact && b.exact};
}

bool is_share(double value) { return value >= 0 && value <= 1; }

}  // namespace

NodeId Graph::input(const Input& input) {
  const auto [entry, is_new] = input_ids_.try_emplace(input, inputs_.size());
  if (is_new) inputs_.push_back(input);
  return add(Node{.op = Op::kInput, .input = entry->second});
}

NodeId Graph::add(const Node& node) {
  const Operation& spec = operation(node.op);
  const auto require = [&](bool holds) {
    if (!holds) throw Error(fmt::format("the operation '{}' has unfit arguments", spec.name));
  };
  const size_t count = node.arguments.size();
  require(spec.arity < 0 ? count > 0 : count == static_cast<size_t>(spec.arity));
  require(node.op != Op::kInput || node.input < inputs_.size());
  require(is_share(node.from) && is_share(node.to));
  require(std::ranges::all_of(node.arguments, [&](NodeId id) { return id < nodes_.size(); }));

  const bool elementwise = spec.signature == Signature::kElementwise;
  const bool takes_series = !elementwise || series_[node.arguments[0]];
  Traits traits = spec.traits;
  if (node.op == Op::kInput && is_signal_view(inputs_[node.input].view)) {
    traits.monotone = traits.exact = false;
    // Whether a value is part of a count, or of a motif, shows only a few changes later.
    const View view = inputs_[node.input].view;
    traits.causal = view != View::kSmallValue && view != View::kMotif;
  }
  // Only the two extremes need no sorting.
  if (node.op == Op::kQuantile) traits.exact = node.from == 0 || node.from == 1;
  for (const NodeId argument : node.arguments) {
    require(series_[argument] == takes_series);
    traits = both(traits, traits_[argument]);
  }

  const auto [entry, is_new] = node_ids_.try_emplace(node, nodes_.size());
  if (is_new) {
    nodes_.push_back(node);
    traits_.push_back(traits);
    series_.push_back(elementwise ? takes_series
                                  : spec.signature == Signature::kToSeries ||
                                        spec.signature == Signature::kSeriesToSeries);
  }
  return entry->second;
}

void Graph::output(NodeId node) {
  if (node >= nodes_.size() || series_[node]) throw Error("a feature must be one number");
  outputs_.push_back(node);
}

Traits Graph::traits() const {
  Traits all{true, true, true};
  for (const NodeId node : outputs_) all = both(all, traits_[node]);
  return all;
}

Graph Graph::keep(std::span<const uint32_t> features) const {
  std::vector<bool> needed(nodes_.size());
  for (const uint32_t feature : features) needed[outputs_[feature]] = true;
  for (size_t id = nodes_.size(); id-- > 0;) {
    if (!needed[id]) continue;
    for (const NodeId argument : nodes_[id].arguments) needed[argument] = true;
  }

  Graph kept;
  std::vector<NodeId> new_id(nodes_.size());
  for (size_t id = 0; id < nodes_.size(); ++id) {
    if (!needed[id]) continue;
    Node node = nodes_[id];
    for (NodeId& argument : node.arguments) argument = new_id[argument];
    new_id[id] = node.op == Op::kInput ? kept.input(inputs_[node.input]) : kept.add(node);
  }
  for (const uint32_t feature : features) kept.output(new_id[outputs_[feature]]);
  return kept;
}

}  // namespace telltale
