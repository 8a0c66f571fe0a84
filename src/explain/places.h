#pragma once

#include <vector>

#include "explain/finding.h"
#include "explain/hot_code.h"
#include "explain/reasons.h"
#include "explain/spans.h"

namespace telltale {

/// The steps of a frame as a span of time, or of rows.
Place place_of(const Frame& frame, Window steps);

/// The same with a trace's cycles, and its times if it has any.
Place place_in(const Recording& recording, const Frame& frame, Window steps);

/// The spans, each with the code that weighs most in it.
std::vector<Place> places_of(const Recording& recording, const Frame& frame,
                             std::span<const WeightedSpan> spans, HotCode& code);

/// A frame with steps, though the plan's own may have only one.
Frame stepped_frame(const FeaturePlan& plan, const Recording& recording);

/// Where a malicious verdict comes from, strongest first.
///
/// A windowed model's incidents say so themselves, as do a sequence's steps. For other models of
/// whole runs, the run is cut into stretches, and each is rated by how far it alone shows what made
/// the run suspicious.
std::vector<Place> find_places(const Model& model, const Recording& recording,
                               const Judgement& judgement, const Attribution& attribution);

}  // namespace telltale
