#pragma once

#include <vector>

#include "export/job.h"

namespace telltale::exporting {

/// Real windows, and those of them on which integers give the model's own verdict.
struct Agreement {
  size_t windows = 0;
  size_t agreeing = 0;
};

/// Throws if there are runs and the model is blind on them all, since they would test nothing.
void require_usable(const Model& model, const std::vector<Recording>& runs);

/// Over the first of the runs: as many as take some seconds.
Agreement agreement_on(const Job& job, const std::vector<Recording>& runs);

}  // namespace telltale::exporting
