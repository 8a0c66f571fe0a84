#pragma once

#include <functional>

#include "learn/monitor/takes.h"

namespace telltale {

/// Turns the takes' annotations into states and visits. Passed over are labels that `is_ignored`
/// names, those that span others, as a program's name does, and brief ones inside others, as of
/// interrupts.
void read_visits(
    Corpus& corpus,
    const std::function<bool(size_t program, const std::string& label)>& is_ignored = {});

/// Gives each frame its state. One that `span_s` round its middle does not fit in has none.
void label_frames(Corpus& corpus, double span_s);

}  // namespace telltale
