#pragma once

#include <vector>

#include "learn/groundwork.h"

namespace telltale {

/// Adversarial training. Returns the finalist's windows with more to learn from in each run: what
/// it would have measured under the physically possible changes that fool the kind, round after
/// round, and variations on the runs that it gets wrong.
std::vector<RunWindows> hardened_lessons(const Folds& folds, const Finalist& finalist,
                                         const Validation& validation, const TrainOptions& options);

}  // namespace telltale
