#pragma once

#include "learn/examples.h"
#include "models/tree_ensemble.h"

namespace telltale {

/// Quinlan's C4.5, release 8, which Weka calls J48. It grows a tree by gain ratio, then from the
/// leaves up replaces each subtree by a leaf, or by its larger branch, where that promises no more
/// errors. Its margin is a leaf's log-odds.
///
/// In training, a row without a value goes down both branches. In scoring it takes the heavier.
TreeEnsemble fit_c45(const Examples& examples);

}  // namespace telltale
