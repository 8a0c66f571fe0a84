#pragma once

#include <cmath>
#include <vector>

#include "models/sequential_test.h"

namespace telltale {

/// The lowest alarm level that keeps to a budget of false alarms.
///
/// It is the higher of two. Lorden's bound says that a level h is reached at most once in e^h
/// windows, but only if windows are independent and their log-odds right. So the level must also
/// keep to the budget on `benign`: stretches of held-out benign windows, as log-odds. That may
/// raise it to `most_rise` times the bound.
double alarm_level_for_budget(SequentialTest test, const std::vector<std::vector<double>>& benign,
                              double alarms_per_window, double most_rise = HUGE_VAL);

}  // namespace telltale
