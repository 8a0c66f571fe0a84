#include "export/onnx/features.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace telltale::exporting::onnx {
namespace {

Tensor log_of(const Tensor& a) { return call("Log", {a}); }
Tensor size_of(const Tensor& a) { return call("Abs", {a}); }
/// Of a number that is not negative.
Tensor whole_part(const Tensor& a) { return cast(cast(a, kInt64), kDouble); }

/// Every tensor is by window, step and column; a scalar of the graph has one step. Nodes that do
/// the same at the same depth are columns of one tensor, so hundreds of inputs need few operators.
class Arithmetic {
 public:
  Arithmetic(const FeaturePlan& plan, Windows windows)
      : plan_(plan),
        network_(*windows.values.network),
        windows_(std::move(windows)),
        places_(plan.graph.nodes().size()),
        tensors_{windows_.values} {}

  Tensor outputs() {
    const std::vector<Node>& nodes = plan_.graph.nodes();
    std::vector<int> depths(nodes.size());
    std::map<std::tuple<int, Op, bool, size_t, double, double>, std::vector<NodeId>> groups;
    for (NodeId id = 0; id < nodes.size(); ++id) {
      const auto& [op, arguments, input, from, to] = nodes[id];
      for (const NodeId argument : arguments)
        depths[id] = std::max(depths[id], depths[argument] + 1);
      if (op == Op::kInput) {
        places_[id] = {0, input};
      } else {
        groups[{depths[id], op, plan_.graph.is_series(id), arguments.size(), from, to}].push_back(
            id);
      }
    }
    for (const auto& [kind, ids] : groups) add(ids);
    return columns(plan_.graph.outputs());
  }

 private:
  struct Place {
    size_t tensor = 0;
    int64_t column = 0;
  };

  Tensor columns(const std::vector<NodeId>& ids) {
    std::map<size_t, int64_t> starts;
    std::vector<Tensor> sources;
    int64_t width = 0;
    Ints indexes;
    for (const NodeId id : ids) {
      const auto [tensor, column] = places_[id];
      if (starts.try_emplace(tensor, width).second) {
        sources.push_back(tensors_[tensor]);
        width += widths_[tensor];
      }
      indexes.push_back(starts[tensor] + column);
    }
    const Tensor all = sources.size() == 1 ? sources[0] : call("Concat", sources, {{"axis", 2}});
    return gather(all, network_.constant(indexes), 2);
  }

  void add(const std::vector<NodeId>& ids) {
    const std::vector<Node>& nodes = plan_.graph.nodes();
    const Node& node = nodes[ids[0]];
    std::vector<Tensor> arguments;
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      std::vector<NodeId> column_ids;
      column_ids.reserve(ids.size());
      for (const NodeId id : ids) column_ids.push_back(nodes[id].arguments[i]);
      arguments.push_back(columns(column_ids));
    }
    for (size_t i = 0; i < ids.size(); ++i)
      places_[ids[i]] = {tensors_.size(), static_cast<int64_t>(i)};
    const bool reduces = operation(node.op).signature == Signature::kSeriesToScalar;
    tensors_.push_back(reduces ? reduce(node, arguments[0]) : apply(node.op, arguments));
    widths_.push_back(std::ssize(ids));
  }

  Tensor apply(Op op, const std::vector<Tensor>& arguments) const {
    if (op == Op::kDuration) return reshape(windows_.duration_s, {0, 1, 1});
    const Tensor& a = arguments.front();
    const Tensor& b = arguments.back();
    switch (op) {
      case Op::kRate: {
        const Tensor span_s = reshape(windows_.step_s, {0, 0, 1});
        return where(span_s > 0, a / span_s, kMissing);
      }
      case Op::kLog: {
        const Tensor size = log_of(1 + size_of(a));
        return where(a < 0, 0 - size, size);
      }
      case Op::kRatio:
        return where(equal(b, 0), kMissing, a / b);
      case Op::kLogRatio:
        return where(equal(a, 0) & equal(b, 0), kMissing, log_of((1 + a) / (1 + b)));
      default: {
        Tensor total = a;
        for (const Tensor& term : std::span(arguments).subspan(1))
          total = where(is_number(term), where(is_number(total), total + term, term), total);
        return total;
      }
    }
  }

  Tensor steps() const { return cast(length(windows_.values, 1), kDouble); }
  Tensor step_numbers() const { return call("Range", {0, steps(), 1}); }
  /// The steps from `begin` up to `end`; the others are missing.
  Tensor within(const Tensor& series, const Tensor& begin, const Tensor& end) const {
    const Tensor at = reshape(step_numbers(), {-1, 1});
    return where((!(at < begin)) & (at < end), series, kMissing);
  }
  Tensor phase(const Node& node, const Tensor& series) const {
    const auto edge = [&](double share) { return whole_part(share * steps() + 0.5); };
    const Tensor begin = call("Min", {edge(node.from), steps() - 1});
    return within(series, begin, call("Max", {edge(node.to), begin + 1}));
  }

  /// In order, as ReduceSum need not add: the spread of a steady series is all rounding.
  Tensor add_up(const Tensor& series) const {
    const Tensor sums = call("CumSum", {series, network_.scalar(int64_t{1})});
    return gather(sums, network_.constant(Ints{-1}), 1);
  }
  Tensor count(const Tensor& series) const { return add_up(cast(is_number(series), kDouble)); }
  Tensor total(const Tensor& series) const { return add_up(where(is_number(series), series, 0)); }
  Tensor mean(const Tensor& series) const { return total(series) / count(series); }
  Tensor spread(const Tensor& series) const {
    const Tensor gap = series - mean(series);
    return call("Sqrt", {mean(gap * gap)});
  }

  Tensor quantile(const Tensor& series, double share) const {
    const Tensor sorted =
        call("TopK", {where(is_number(series), series, HUGE_VAL), shape_of({length(series, 1)})},
             {{"axis", 1}, {"largest", 0}});
    const auto at = [&](const Tensor& place) {
      return call("GatherElements", {sorted, cast(place, kInt64)}, {{"axis", 1}});
    };
    const Tensor counted = count(series);
    const Tensor position = share * where(counted > 0, counted - 1, 0);
    const Tensor below = whole_part(position);
    const Tensor part = position - below;
    const Tensor between = at(below) + part * (at(where(part > 0, below + 1, below)) - at(below));
    return where(counted > 0, between, kMissing);
  }

  Tensor reduce(const Node& node, const Tensor& series) const {
    switch (node.op) {
      case Op::kTotal: {
        const bool is_fixed = !plan_.windowing.whole_run() && !plan_.windowing.sequences;
        const Tensor wanted = is_fixed ? static_cast<double>(plan_.windowing.steps) : steps();
        return where(equal(count(series), wanted), total(series), mean(series) * wanted);
      }
      case Op::kQuantile:
        return quantile(series, node.from);
      case Op::kSpread:
        return spread(series);
      case Op::kMeanStep: {
        // The first step meets the last, and is left out.
        const Tensor before = gather(series, cast(step_numbers() - 1, kInt64), 1);
        return mean(within(size_of(series - before), 1, steps()));
      }
      case Op::kTrend: {
        const Tensor half = whole_part(steps() / 2);
        return mean(within(series, steps() - half, steps())) - mean(within(series, 0, half));
      }
      case Op::kPhase:
        return mean(phase(node, series));
      case Op::kPhaseSpread:
        return spread(phase(node, series));
      default:
        return mean(series);
    }
  }

  const FeaturePlan& plan_;
  Network& network_;
  Windows windows_;
  std::vector<Place> places_;  ///< By node.
  std::vector<Tensor> tensors_;
  Ints widths_{std::ssize(plan_.graph.inputs())};
};

/// Each step as a window of its own.
Windows step_by_step(const Graph& graph, const Windows& windows) {
  Windows steps{reshape(windows.values, {-1, 1, std::ssize(graph.inputs())})};
  if (uses(graph, Op::kRate)) steps.step_s = reshape(windows.step_s, {-1, 1});
  if (uses(graph, Op::kDuration)) {
    const Tensor shape = shape_of({length(windows.values, 0), length(windows.values, 1)});
    steps.duration_s = reshape(call("Expand", {reshape(windows.duration_s, {0, 1}), shape}), {-1});
  }
  return steps;
}

}  // namespace

bool uses(const Graph& graph, Op op) {
  return std::ranges::count(graph.nodes(), op, &Node::op) > 0;
}

Tensor features_of(const FeaturePlan& plan, const Windows& windows) {
  constexpr double kLargestFeature = 1e30;
  const bool sequences = plan.windowing.sequences;
  const Tensor outputs =
      Arithmetic(plan, sequences ? step_by_step(plan.graph, windows) : windows).outputs();
  const Tensor features = cast(clamp(outputs, -kLargestFeature, kLargestFeature), kFloat);
  const int64_t count = std::ssize(plan.graph.outputs());
  if (!sequences) return reshape(features, {0, count});
  return call("Reshape", {features, shape_of({length(windows.values, 0), length(windows.values, 1),
                                              features.network->scalar(count)})});
}

Tensor sees(const Model& model, const Tensor& values) {
  const Needs& needs = model.needs;
  const bool whole_run = model.plan.windowing.whole_run();
  const auto in_any_step = [](const Tensor& bits) {
    return cast(sum(cast(bits, kDouble), 1) > 0, kDouble);
  };
  std::vector<double> required;
  required.reserve(needs.coverage.size());
  for (const double coverage : needs.coverage)
    required.push_back(whole_run ? coverage > 0 : coverage == 1);
  const Tensor counted = in_any_step(is_number(values));
  const auto fewest = static_cast<double>(std::max<size_t>(1, whole_run ? needs.fewest_inputs : 0));
  const Tensor enough = equal(sum((1 - counted) * values.network->constant(required), 1), 0) &
                        !(sum(counted, 1) < fewest);
  return whole_run && needs.active ? enough & (sum(in_any_step(size_of(values) > 0), 1) > 0)
                                   : enough;
}

}  // namespace telltale::exporting::onnx
