#pragma once

#include <vector>

#include "base/matrix.h"
#include "learn/monitor/takes.h"

namespace telltale {

/// Finds states without annotations, as points that stay together for several frames, and writes
/// them into the annotations of one program's takes: "1", "2", ... in order of appearance.
/// `points` has a row for each frame of each take. Those of one state lie within `radius` of its
/// centre. If they `are_spectra`, a centre near the origin is idle time.
void discover_states(const std::vector<Take*>& takes, const std::vector<Matrix>& points,
                     float radius, bool are_spectra);

float distance_between(std::span<const float> a, std::span<const float> b);

}  // namespace telltale
