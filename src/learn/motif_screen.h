#pragma once

#include "learn/folds.h"
#include "learn/survey.h"

namespace telltale {

/// Gives each signal the motifs (features/motifs.h) that occur in malicious runs, and in so few
/// benign ones that chance does not explain it.
///
/// A run's label says little of any one cycle, and less of any one register, so a learner that
/// weighs each signal apart needs many runs for each register. Counting the runs that hold a motif
/// anywhere needs only a few.
void screen_motifs(const Folds& folds, Survey& survey);

}  // namespace telltale
