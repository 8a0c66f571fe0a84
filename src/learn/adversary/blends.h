#pragma once

#include "features/plan.h"
#include "learn/dataset.h"

// What a run would have measured with honest work added, or at a slower pace. Counts add up, and
// levels average. A benign frame that is too short starts again.
namespace telltale {

/// A few hundred of the benign runs or stretches, on the plan's grid.
std::vector<Frame> benign_frames(const Dataset& dataset, const FeaturePlan& plan);

/// The run, with `amount` times a benign run's work going on beside it.
Frame mixed(const FeaturePlan& plan, Frame run, const Frame& benign, double amount);

/// The same work spread over `times` as long. The rest of each step is `benign` work, or with none
/// is idle: levels then stay as they are.
Frame stretched(const FeaturePlan& plan, const Frame& run, const Frame* benign, size_t times);

}  // namespace telltale
