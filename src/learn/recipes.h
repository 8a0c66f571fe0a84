#pragma once

#include "features/graph.h"
#include "learn/survey.h"

// Sets of features that suit the surveyed channels. Features that lack the `needed` traits are
// left out, or written in a way that has them.
namespace telltale {

/// Each event's total, or its logarithm, and each level's mean: what costs least to compute.
Graph totals_recipe(const Survey& survey, Traits needed, bool as_logs);

/// How much of each event a whole run had: totals, rates, ratios, and user against kernel share.
/// Where events are too many for all pairs, `many_ratios` adds those between the commonest.
Graph amounts_recipe(const Survey& survey, Traits needed, bool many_ratios = false);

/// Amounts for a window. For a trace, the mean of each view of each signal.
Graph levels_recipe(const Survey& survey, Traits needed);

/// Levels, and how they and their ratios spread and change over a window or a whole run.
Graph shape_recipe(const Survey& survey, Traits needed, bool whole_run);

/// Only the cycles that a trace's signals spend in their motifs. Empty if they have none.
Graph motifs_recipe(const Survey& survey);

}  // namespace telltale
