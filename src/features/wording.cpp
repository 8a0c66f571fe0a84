#include "features/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/statistics.h"
#include "features/signal_views.h"

namespace telltale {
namespace {

enum class Scale { kPlain, kLogOfOnePlus, kLog };

/// Expressions are a few nodes deep; a model file that says otherwise must not overflow the stack.
constexpr int kMaxDepth = 8;

Scale scale_of(const Graph& graph, NodeId id) {
  const Node* node = &graph.nodes()[id];
  if (node->op == Op::kMean || node->op == Op::kQuantile || node->op == Op::kPhase) {
    node = &graph.nodes()[node->arguments[0]];
  }
  if (node->op == Op::kLog) return Scale::kLogOfOnePlus;
  return node->op == Op::kLogRatio ? Scale::kLog : Scale::kPlain;
}

/// The cycles that any signal spends in a motif.
bool pools_motifs(const Graph& graph, const Node& node) {
  if (node.op != Op::kSum) return false;
  const Node& first = graph.nodes()[node.arguments[0]];
  return first.op == Op::kInput && graph.inputs()[first.input].view == View::kMotif;
}

std::string input_name(const Input& input) {
  if (input.view == View::kUserCount) return "user-mode " + input.channel;
  if (input.view == View::kSmallValue) return input.channel + " value";
  if (input.view == View::kStep) return input.channel + " step";
  if (input.view == View::kRecurrence) return input.channel + " recurrence";
  return input.view == View::kSampleCount ? input.channel + " samples" : input.channel;
}

std::string quantile_name(double share) {
  if (share == 0 || share == 1) return share == 0 ? "lowest" : "highest";
  return share == 0.5 ? "median" : fmt::format("{:g}th percentile of", share * 100);
}

std::string part_name(const Node& phase) {
  return fmt::format("{:g}-{:g}%", phase.from * 100, phase.to * 100);
}

bool compares_phases(const Graph& graph, const Node& ratio) {
  const Node& a = graph.nodes()[ratio.arguments[0]];
  const Node& b = graph.nodes()[ratio.arguments[1]];
  return a.op == Op::kPhase && b.op == Op::kPhase && a.arguments == b.arguments;
}

std::string name_of(const Graph& graph, NodeId id, int depth) {
  if (depth > kMaxDepth) return "...";
  const Node& node = graph.nodes()[id];
  const auto argument = [&](size_t index) {
    return name_of(graph, node.arguments[index], depth + 1);
  };
  const auto on_log_scale = [&] { return scale_of(graph, node.arguments[0]) != Scale::kPlain; };
  const auto changing = [&] { return (on_log_scale() ? "log " : "") + argument(0); };
  const auto mean = [&] { return (on_log_scale() ? "typical " : "mean ") + argument(0); };
  if (pools_motifs(graph, node)) return "cycles in a motif";
  switch (node.op) {
    case Op::kInput:
      return input_name(graph.inputs()[node.input]);
    case Op::kRate:
      return argument(0) + "/s";
    case Op::kLog:
    case Op::kTotal:
      return argument(0);
    case Op::kSum:
      return node.arguments.size() == 2 ? fmt::format("({} + {})", argument(0), argument(1))
                                        : "all events";
    case Op::kRatio:
    case Op::kLogRatio:
      if (graph.nodes()[node.arguments[1]].op == Op::kDuration) return argument(0) + "/s";
      if (compares_phases(graph, node)) {
        return fmt::format("{}, over that at {}", argument(0),
                           part_name(graph.nodes()[node.arguments[1]]));
      }
      return fmt::format("{} / {}", argument(0), argument(1));
    case Op::kMean:
      return mean();
    case Op::kQuantile:
      return fmt::format("{} {}", quantile_name(node.from), argument(0));
    case Op::kSpread:
      return "spread of " + changing();
    case Op::kMeanStep:
      return "step size of " + changing();
    case Op::kTrend:
      return "rise of " + changing();
    case Op::kPhase:
      return fmt::format("{}, {} into the run", mean(), part_name(node));
    case Op::kPhaseSpread:
      return fmt::format("spread of {}, {} into the run", changing(), part_name(node));
    case Op::kDuration:
      return "duration in s";
  }
  return {};
}

}  // namespace

std::string feature_name(const Graph& graph, size_t feature) {
  return name_of(graph, graph.outputs()[feature], 0);
}

std::string step_feature_name(const Graph& graph, size_t feature) {
  NodeId id = graph.outputs()[feature];
  if (graph.nodes()[id].op == Op::kMean) id = graph.nodes()[id].arguments[0];
  return name_of(graph, id, 0);
}

std::vector<std::string> feature_channels(const Graph& graph, size_t feature) {
  std::vector<std::string> names;
  std::vector<NodeId> waiting{graph.outputs()[feature]};
  std::set<NodeId> seen;
  for (size_t i = 0; i < waiting.size(); ++i) {
    const Node& node = graph.nodes()[waiting[i]];
    for (const NodeId argument : node.arguments) {
      if (seen.insert(argument).second) waiting.push_back(argument);
    }
    if (node.op != Op::kInput) continue;
    const std::string& name = graph.inputs()[node.input].channel;
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return names;
}

bool reads_motifs(const Graph& graph, size_t feature) {
  if (feature >= graph.outputs().size()) return false;
  const Node* node = &graph.nodes()[graph.outputs()[feature]];
  while (node->arguments.size() == 1 && node->op != Op::kSum)
    node = &graph.nodes()[node->arguments[0]];
  return pools_motifs(graph, *node);
}

std::string_view stand_in_word(const Graph& graph, size_t feature, double natural) {
  const Node* node = &graph.nodes()[graph.outputs()[feature]];
  while (node->op == Op::kMean || node->op == Op::kQuantile || node->op == Op::kLog)
    node = &graph.nodes()[node->arguments[0]];
  if (node->op != Op::kInput) return {};
  const View view = graph.inputs()[node->input].view;
  // Only a stand-in, alone or averaged with others, lies this far out.
  if (view == View::kSmallValue && natural > kLargestSmallValue + 0.5) return "large";
  return view == View::kStep && natural > kLongestNearStep + 0.5 ? "far" : "";
}

bool is_on_log_scale(const Graph& graph, size_t feature) {
  return scale_of(graph, graph.outputs()[feature]) != Scale::kPlain;
}

double natural_value(const Graph& graph, size_t feature, double value) {
  const Scale scale = scale_of(graph, graph.outputs()[feature]);
  if (scale == Scale::kPlain) return value;
  return scale == Scale::kLog ? std::exp(value) : signed_exp(value);
}

}  // namespace telltale
