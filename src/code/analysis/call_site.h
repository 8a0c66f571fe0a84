#pragma once

#include "code/analysis/surroundings.h"
#include "code/mix.h"
#include "code/system_call.h"

namespace telltale::code {

/// Also fills the "code.syscall." channels, if `node` is at or just after a system call.
CallSite study_call_site(const Disassembler& disassembler, const FlowGraph& graph,
                         FlowGraph::Node node, const Surroundings& surroundings, Mix& mix);

}  // namespace telltale::code
