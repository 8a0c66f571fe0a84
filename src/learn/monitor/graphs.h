#pragma once

#include "learn/monitor/takes.h"
#include "models/monitor/state_graph.h"

namespace telltale {

/// All but the thresholds and the patience.
StateGraph graph_of(const Corpus& corpus, size_t program, double frame_s);

/// Where a transition was seen only rarely, the next run may well bring another (Good and Turing).
/// Of counts, any state may then follow that one. A signal's level also moves with every other load
/// on the supply, in any state, so there the whole graph opens and only foreign levels alert.
void open_unsettled(const Corpus& corpus, size_t program, StateGraph& graph);

}  // namespace telltale
