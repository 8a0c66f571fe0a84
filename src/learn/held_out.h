#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "learn/calibrate.h"
#include "learn/windows.h"
#include "models/form.h"

namespace telltale {

using RunMargins = std::vector<std::vector<float>>;

/// For each run, the margins of its `tested` windows from a form that learned from the other
/// folds' `runs`.
RunMargins held_out_margins(const std::vector<RunWindows>& runs,
                            const std::vector<RunWindows>& tested, std::span<const size_t> fold_of,
                            size_t most_per_class, const std::function<Form(const Examples&)>& fit);

/// A small forest that fits in milliseconds: enough to learn what some features give away.
/// Its margins lie within one half of zero.
Form fit_quick_forest(const Examples& examples);

/// `held_out_margins` of that forest.
RunMargins quick_margins(const std::vector<RunWindows>& runs, std::span<const size_t> fold_of,
                         size_t most_per_class = 2'000);

/// An outcome for each window.
Outcomes outcomes_of(const std::vector<RunWindows>& runs, const RunMargins& margins);

}  // namespace telltale
