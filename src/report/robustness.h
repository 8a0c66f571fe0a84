#pragma once

#include <string>

#include "evaluate/robustness.h"

namespace telltale {

/// A line for each point.
std::string robustness_json(const Robustness& robustness);
std::string robustness_text(const Robustness& robustness);
/// `data` names what was tested on.
std::string robustness_page(const Robustness& robustness, std::string_view data);

}  // namespace telltale
