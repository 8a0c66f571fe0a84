#pragma once

#include "explain/explanation.h"
#include "formats/subjects.h"

namespace telltale {

/// With the verdict that `scan` gives. Where the model judges each process of a log, the rankings
/// are those of the most suspicious one.
Explanation explain_subject(const Model& model, const Judged& subject,
                            const ExplainOptions& options);

}  // namespace telltale
