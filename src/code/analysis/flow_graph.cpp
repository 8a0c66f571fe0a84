#include "code/analysis/flow_graph.h"

#include <algorithm>
#include <utility>

namespace telltale::code {
namespace {

using Node = FlowGraph::Node;

template <typename EachNeighbour>
FlowGraph::Distances breadth_first(Node origin, Node size, EachNeighbour each_neighbour) {
  FlowGraph::Distances distances(size, FlowGraph::kUnreachable);
  std::vector<Node> queue;
  queue.reserve(size + 1);
  queue.push_back(origin);
  for (size_t next = 0; next < queue.size(); ++next) {
    const uint16_t distance = next == 0 ? 1 : distances[queue[next]] + 1;
    each_neighbour(queue[next], [&](Node neighbour) {
      if (neighbour == FlowGraph::kNoNode || distances[neighbour] <= distance) return;
      distances[neighbour] = distance;
      queue.push_back(neighbour);
    });
  }
  return distances;
}

}  // namespace

FlowGraph::FlowGraph(Disassembler& disassembler, const Excerpt& code,
                     std::initializer_list<uint64_t> seeds, size_t limit,
                     std::span<const Instruction> run_up)
    : range_(code.range()) {
  std::vector<bool> seen(range_.size());
  const auto visit = [&](uint64_t address) {
    if (!range_.contains(address) || seen[address - range_.start]) return;
    if (instructions_.size() >= limit) {
      truncated_ = true;
    } else if (const auto instruction = disassembler.at(code, address)) {
      seen[address - range_.start] = true;
      instructions_.push_back(*instruction);
    }
  };
  instructions_.reserve(limit + run_up.size());
  size_t next = 0;
  for (const uint64_t seed : seeds) {
    for (visit(seed); next < instructions_.size(); ++next) {
      const Instruction instruction = instructions_[next];
      if (instruction.falls_through()) visit(instruction.end());
      if (instruction.is_branch_or_jump() && instruction.target != 0) visit(instruction.target);
    }
  }
  for (size_t index = 0; truncated_ && index < limit / 2; ++index) {
    found_first_.push_back(instructions_[index].address);
  }
  // Where the flow leads into the run-up, it has decoded that with more certainty.
  for (auto earlier = run_up.rbegin(); earlier != run_up.rend(); ++earlier) {
    const auto first = seen.begin() + static_cast<ptrdiff_t>(earlier->address - range_.start);
    if (std::find(first, first + earlier->length, true) != first + earlier->length) break;
    instructions_.push_back(*earlier);
  }
  std::ranges::sort(instructions_, {}, &Instruction::address);
  link();
}

void FlowGraph::link() {
  heads_.assign(2 * size(), kNoNode);
  first_incoming_.assign(size(), kNoEdge);
  next_incoming_.assign(2 * size(), kNoEdge);
  const auto connect = [&](Edge edge, Node head) {
    if (head == kNoNode) return;
    heads_[edge] = head;
    next_incoming_[edge] = std::exchange(first_incoming_[head], edge);
  };
  for (Node node = 0; node < size(); ++node) {
    const Instruction& instruction = instructions_[node];
    if (instruction.falls_through()) {
      const bool adjacent =
          node + 1 < size() && instructions_[node + 1].address == instruction.end();
      connect(2 * node, adjacent ? node + 1 : find(instruction.end()));
    }
    if (instruction.is_branch_or_jump() && instruction.target != 0) {
      connect(2 * node + 1, find(instruction.target));
    }
  }
}

Node FlowGraph::find(uint64_t address) const {
  const auto found = std::ranges::lower_bound(instructions_, address, {}, &Instruction::address);
  if (found == instructions_.end() || found->address != address) return kNoNode;
  return static_cast<Node>(found - instructions_.begin());
}

bool FlowGraph::is_inner(Node node) const {
  return !truncated_ || std::ranges::count(found_first_, instructions_[node].address) != 0;
}

bool FlowGraph::leaves(Node node) const {
  const Instruction& instruction = instructions_[node];
  return instruction.op == Op::kJump && !range_.contains(instruction.target);
}

template <typename Visit>
void FlowGraph::each_predecessor(Node node, Visit visit) const {
  for (Edge edge = first_incoming_[node]; edge != kNoEdge; edge = next_incoming_[edge]) {
    visit(static_cast<Node>(edge / 2));
  }
}

std::vector<Node> FlowGraph::predecessors(Node node) const {
  std::vector<Node> nodes;
  each_predecessor(node, [&](Node predecessor) { nodes.push_back(predecessor); });
  return nodes;
}

FlowGraph::Distances FlowGraph::distances_from(Node node) const {
  return breadth_first(node, size(), [&](Node from, auto visit) {
    visit(heads_[2 * from]);
    visit(heads_[2 * from + 1]);
  });
}

FlowGraph::Distances FlowGraph::distances_to(Node node) const {
  return breadth_first(node, size(), [&](Node to, auto visit) { each_predecessor(to, visit); });
}

}  // namespace telltale::code
