#pragma once

#include <vector>

#include "learn/groundwork.h"

namespace telltale {

struct Hardening {
  std::vector<RunWindows> lessons;
  std::optional<Form> detector;  ///< If it must be this one, and not another that learns them.
};

/// Adversarial training. Returns the finalist's windows with more to learn from in each run: what
/// it would have measured under the physically possible changes that fool the kind, round after
/// round, and variations on the runs that it gets wrong.
Hardening harden(const Folds& folds, const Finalist& finalist, const Validation& validation,
                 const TrainOptions& options);

}  // namespace telltale
