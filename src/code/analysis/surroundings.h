#pragma once

#include <vector>

#include "code/analysis/flow_graph.h"

namespace telltale::code {

/// The code that runs together with one instruction. Nodes are in order of address.
struct Surroundings {
  bool in_loop = false;
  /// The innermost loop. Outside loops, what is a few steps before or after the instruction.
  std::vector<FlowGraph::Node> body;
  /// All that a short round trip from the instruction can pass: the enclosing loops. What merely
  /// shares its function, like set-up and reporting, is left out. Outside loops, the body.
  std::vector<FlowGraph::Node> reach;
  /// What most likely ran just before it, or `kNoNode`.
  FlowGraph::Node previous = FlowGraph::kNoNode;
};

/// `function` confines only code outside loops, since it may be a guess.
Surroundings surroundings_of(const FlowGraph& graph, FlowGraph::Node node, Range function);

}  // namespace telltale::code
