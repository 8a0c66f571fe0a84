#pragma once

#include <string>

#include "models/model.h"

namespace telltale {

/// Whether added work can never take an alarm away.
struct Certificate {
  bool holds = false;
  std::string statement;  ///< Exactly what is proved, or else what stands in the way.
};

/// Proves it from the model alone, however that was trained: each feature only grows with the
/// counts, the form with the features, and the score with the form's margin. Rounding keeps order,
/// so it holds in floating point too. The conditions are sufficient, not necessary.
Certificate certify_monotone(const Model& model);

}  // namespace telltale
