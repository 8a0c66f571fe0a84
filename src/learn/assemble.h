#pragma once

#include <vector>

#include "learn/validate.h"
#include "models/model.h"

namespace telltale {

/// Fits the validated kind to all of `runs`, for the verdict and for each behaviour, and keeps of
/// the plan only what those forms use. Leaves the provenance empty.
Model assemble_model(const Dataset& dataset, const FeaturePlan& plan,
                     const std::vector<RunWindows>& runs, const Validation& validation,
                     const TrainOptions& options, std::optional<Form> detector = {});

}  // namespace telltale
