#pragma once

#include <cstdint>

#include "base/matrix.h"
#include "models/tree_ensemble.h"

namespace telltale {

/// Liu, Ting and Zhou's isolation forest. Random cuts set an odd row apart in fewer steps than a
/// usual one. The margin is the share by which a row's mean depth falls short of a usual row's.
TreeEnsemble fit_isolation_forest(const Matrix& rows, size_t trees, uint64_t seed);

}  // namespace telltale
