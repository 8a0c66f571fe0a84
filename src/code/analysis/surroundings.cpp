#include "code/analysis/surroundings.h"

#include <algorithm>

namespace telltale::code {
namespace {

using Node = FlowGraph::Node;

constexpr int kLongestRoundTrip = 320;
constexpr int kNeighbourhoodSteps = 64;

template <typename Predicate>
std::vector<Node> nodes_where(const FlowGraph& graph, Predicate predicate) {
  std::vector<Node> nodes;
  nodes.reserve(graph.size());
  for (Node node = 0; node < graph.size(); ++node) {
    if (predicate(node)) nodes.push_back(node);
  }
  return nodes;
}

/// The predecessor that loops back soonest, and among equals the nearest before the node.
Node likeliest_predecessor(const FlowGraph& graph, Node node, const FlowGraph::Distances& from) {
  const std::vector<Node> candidates = graph.predecessors(node);
  if (candidates.empty()) return FlowGraph::kNoNode;
  return std::ranges::min(candidates, {}, [&](Node candidate) {
    return std::pair(candidate == node ? 0 : from[candidate], static_cast<Node>(node - candidate));
  });
}

}  // namespace

Surroundings surroundings_of(const FlowGraph& graph, Node node, Range function) {
  const FlowGraph::Distances from = graph.distances_from(node);
  const FlowGraph::Distances to = graph.distances_to(node);
  Surroundings found{.in_loop = from[node] != FlowGraph::kUnreachable,
                     .previous = likeliest_predecessor(graph, node, from)};
  if (!found.in_loop) {
    found.body = nodes_where(graph, [&](Node other) {
      const bool near = std::min(from[other], to[other]) <= kNeighbourhoodSteps;
      return other == node || (near && function.contains(graph[other].address));
    });
    found.reach = found.body;
    return found;
  }

  const int shortest = from[node];
  const auto within = [&](int steps) {
    return [&, steps](Node other) { return other == node || from[other] + to[other] <= steps; };
  };
  // The shortest way round marks out the loop; the longer arms of its branches belong to it too.
  const std::vector<Node> cycle = nodes_where(graph, within(shortest));
  const auto on_round_trip = within(std::max(shortest, kLongestRoundTrip));
  found.body = nodes_where(graph, [&](Node other) {
    return other >= cycle.front() && other <= cycle.back() && on_round_trip(other);
  });
  found.reach = nodes_where(graph, on_round_trip);
  return found;
}

}  // namespace telltale::code
