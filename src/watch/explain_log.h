#pragma once

#include <memory>
#include <string>

#include "explain/explanation.h"
#include "recording/live.h"

namespace telltale {

/// Explains one of Telltale's own recordings as a whole, with the verdict that `scan` gives it.
/// Where the model judges each process, the rankings are those of the most suspicious one.
Explanation explain_log(const Model& model, const std::shared_ptr<const live::Log>& log,
                        const std::string& run, const ExplainOptions& options);

}  // namespace telltale
