#pragma once

#include "code/analysis/flow_graph.h"
#include "code/analysis/surroundings.h"

namespace telltale::code {

/// Shares of the loads from computed addresses, by how those come about.
struct LoadPatterns {
  float table_lookup = 0;   ///< From a single byte.
  float pointer_chase = 0;  ///< From what the same load gave the last time round.
  float large_stride = 0;   ///< In steps of a cache line or more.
};

/// Follows values through registers and local variables, so that -O0 reads like -O3.
LoadPatterns load_patterns(const FlowGraph& graph, const Surroundings& surroundings);

}  // namespace telltale::code
