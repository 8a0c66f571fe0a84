#pragma once

#include <vector>

#include "explain/finding.h"
#include "explain/reasons.h"

namespace telltale {

/// The steps of a frame as a span of time, or of rows.
Place place_of(const Frame& frame, Window steps);

/// Where a malicious verdict comes from, strongest first.
///
/// A windowed model's incidents say so themselves. For a model of whole runs, the run is cut into
/// stretches, and each is rated by how far it alone shows what made the run suspicious.
std::vector<Place> find_places(const Model& model, const Recording& recording,
                               const Judgement& judgement, const Attribution& attribution);

}  // namespace telltale
