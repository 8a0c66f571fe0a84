#pragma once

#include <cstdint>
#include <optional>

#include "code/analysis/flow_graph.h"

namespace telltale::code {

/// The constant that the system call at `node` finds in `number_register`, following copies and
/// branches backwards. Nothing if it is computed, or passed in by a caller.
std::optional<int32_t> system_call_number(const FlowGraph& graph, FlowGraph::Node node,
                                          Registers number_register);

}  // namespace telltale::code
