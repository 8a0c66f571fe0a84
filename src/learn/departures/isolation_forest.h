#pragma once

#include <cstdint>

#include "base/matrix.h"
#include "models/tree_ensemble.h"

namespace telltale {

/// Liu, Ting and Zhou's isolation forest. Random cuts set an odd row apart in fewer steps than a
/// usual one. The margin is the share by which a row's mean depth falls short of a usual row's.
///
/// Cuts may fall outside the rows' range, by `reach` times its width. Without that, a new row far
/// beyond all others is no odder than the outermost of them.
TreeEnsemble fit_isolation_forest(const Matrix& rows, size_t trees, uint64_t seed, double reach);

/// One such tree, with no reach. A leaf's value is minus its depth, as a share of the usual one.
Tree fit_isolation_tree(const Matrix& rows, uint64_t seed);

}  // namespace telltale
