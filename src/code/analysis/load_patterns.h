#pragma once

#include "code/analysis/flow_graph.h"
#include "code/analysis/surroundings.h"
#include "code/analysis/trace.h"

namespace telltale::code {

/// Shares of the loads from computed addresses, by how those come about.
struct LoadPatterns {
  float table_lookup = 0;   ///< From a single byte.
  float pointer_chase = 0;  ///< From what the same load gave the last time round.
  float large_stride = 0;   ///< In steps of a cache line or more.
};

/// Follows values through registers and local variables, so that -O0 reads like -O3.
LoadPatterns load_patterns(const FlowGraph& graph, const Surroundings& surroundings);

/// What some steps load, and what becomes of it.
struct LoadUses {
  int computed = 0;  ///< Scalar loads from computed addresses.
  int global = 0;
  int scattered = 0;       ///< Far from the one before, or from an address that was itself loaded.
  int discarded = 0;       ///< From computed addresses, and never looked at.
  bool worked_on = false;  ///< A loaded value goes into real arithmetic, or a vector.
};

LoadUses load_uses(Steps steps, bool in_loop);

}  // namespace telltale::code
