#include <algorithm>
#include <array>

#include "base/names.h"
#include "models/document.h"

namespace telltale::document {
namespace {

struct Name {
  std::string_view name;
};

// In the order of their enumerations.
constexpr std::array<Name, 8> kViews{{{"count"},
                                      {"user-count"},
                                      {"sample-count"},
                                      {"level"},
                                      {"small-value"},
                                      {"step"},
                                      {"recurrence"},
                                      {"motif"}}};
constexpr std::array<Name, 4> kGrids{{{"whole"}, {"rows"}, {"time"}, {"sample-groups"}}};

template <typename Enum, size_t kSize>
Enum to_enum(const std::array<Name, kSize>& names, const Value& value) {
  return static_cast<Enum>(&find_named(names, value.get<std::string>(), "name") - names.data());
}

/// An input is [operation, channel, view], and its motifs if it has any; any other node is
/// [operation, arguments, from, to].
Value from_node(const Graph& graph, const Node& node) {
  const std::string_view name = operation(node.op).name;
  if (node.op != Op::kInput) return Value::array({name, node.arguments, node.from, node.to});
  const Input& input = graph.inputs()[node.input];
  Value value = Value::array({name, input.channel, kViews[static_cast<size_t>(input.view)].name});
  if (input.view == View::kMotif) value.push_back(input.motifs);
  return value;
}

Input to_input(const Value& value) {
  Input input{value.at(1), to_enum<View>(kViews, value.at(2))};
  if (input.view == View::kMotif) value.at(3).get_to(input.motifs);
  if (!std::ranges::is_sorted(input.motifs)) throw Error("the motifs are out of order");
  return input;
}

NodeId add_node(Graph& graph, const Value& value) {
  const Op op = find_named(operations(), value.at(0).get<std::string>(), "operation").op;
  if (op == Op::kInput) return graph.input(to_input(value));
  return graph.add(op, value.at(1), value.at(2), value.at(3));
}

}  // namespace

Value from_plan(const FeaturePlan& plan) {
  Value nodes = Value::array();
  for (const Node& node : plan.graph.nodes()) nodes.push_back(from_node(plan.graph, node));
  return {{"grid", kGrids[static_cast<size_t>(plan.grid.kind)].name},
          {"step_s", plan.grid.step_s},
          {"window_steps", plan.windowing.steps},
          {"window_hop", plan.windowing.hop},
          {"sequences", plan.windowing.sequences},
          {"nodes", std::move(nodes)},
          {"outputs", plan.graph.outputs()}};
}

FeaturePlan to_plan(const Value& value) {
  FeaturePlan plan{
      {to_enum<Grid::Kind>(kGrids, value.at("grid")), value.at("step_s")},
      {value.at("window_steps"), value.at("window_hop"), value.value("sequences", false)}};
  const auto [steps, hop, sequences] = plan.windowing;
  if ((plan.grid.kind == Grid::Kind::kTime) != (plan.grid.step_s > 0) || steps > kMaxSteps ||
      hop > steps || (steps > 0 && hop == 0)) {
    throw Error("the window is impossible");
  }
  for (const Value& node : value.at("nodes")) {
    const size_t expected = plan.graph.nodes().size();
    if (add_node(plan.graph, node) != expected) throw Error("a node is repeated");
  }
  for (const Value& output : value.at("outputs")) plan.graph.output(output);
  return plan;
}

}  // namespace telltale::document
