#pragma once

#include <cmath>

#include "explain/explanation.h"
#include "formats/subjects.h"

namespace telltale {

Explanation explain_subject(const Model& model, const Judged& subject,
                            const ExplainOptions& options);

/// Of several runs, a page shows the first with the highest score. An unknown one has none.
inline bool is_more_suspicious(double score, double than) {
  return std::fmax(-1, score) > std::fmax(-1, than);
}

}  // namespace telltale
