#pragma once

#include <string>

#include "evaluate/comparison.h"
#include "report/html/markup.h"
#include "report/json.h"

namespace telltale {

Json hardware_json(const HardwareCost& cost);

// These are of a comparison that has the cost of each contender's hardware.

/// With its standing: `accuracy_per_area`, `power_delay_rank`, and whether it is on the `pareto`
/// front of accuracy and area.
Json hardware_json(const Comparison& comparison, const Contender& one);
std::string hardware_text(const Comparison& comparison);
Html hardware_section(const Comparison& comparison);

}  // namespace telltale
