#pragma once

#include <functional>

#include "learn/monitor/takes.h"
#include "models/monitor/state_graph.h"

namespace telltale {

/// Turns the takes' annotations into states and visits. Passed over are labels that `is_ignored`
/// names, those that span others, as a program's name does, and brief ones inside others, as of
/// interrupts.
void read_visits(
    Corpus& corpus,
    const std::function<bool(size_t program, const std::string& label)>& is_ignored = {});

/// Gives each frame its state. One that `span_s` round its middle does not fit in has none.
void label_frames(Corpus& corpus, double span_s);

/// All but the thresholds and the patience.
StateGraph graph_of(const Corpus& corpus, size_t program, double frame_s);

/// Where a transition was seen only rarely, the next run may well bring another (Good and Turing).
/// Of counts, any state may then follow that one. A signal's level also moves with every other load
/// on the supply, in any state, so there the whole graph opens and only foreign levels alert.
void open_unsettled(const Corpus& corpus, size_t program, StateGraph& graph);

}  // namespace telltale
