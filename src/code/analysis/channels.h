#pragma once

#include "code/analysis/flow_graph.h"
#include "code/analysis/surroundings.h"
#include "code/analysis/trace.h"
#include "code/mix.h"

namespace telltale::code {

// Each of these fills one family of channels.

/// "code.at.", apart from the vdso.
void mark_last_instruction(const Instruction& instruction, Mix& mix);
/// "code.loop." and "code.loads.".
void measure_body(const FlowGraph& graph, const Surroundings& surroundings, Mix& mix);
/// "code.reach." and "code.function.". It only ever sets channels, so that several traces can add
/// up.
void mark_reach(const Trace& trace, Mix& mix);
/// "code.at.walk_timer", once the others are known.
void mark_walk_timer(Mix& mix);

}  // namespace telltale::code
