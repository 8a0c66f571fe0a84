#pragma once

#include "learn/examples.h"
#include "models/tree_ensemble.h"

namespace telltale {

/// One tree, grown by information gain (ID3, as in Pan, Sheldon and Mishra, with each child's
/// entropy weighted by its size) and pruned by pessimistic error. Its margin is a leaf's log-odds.
///
/// `caution` is how many standard errors are added to each leaf's error; 0 leaves it unpruned.
TreeEnsemble fit_id3(const Examples& examples, double caution);

}  // namespace telltale
