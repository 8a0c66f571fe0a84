#pragma once

#include <string>

#include "evaluate/comparison.h"

namespace telltale {

/// `data` names what was compared on.
std::string comparison_page(const Comparison& comparison, std::string_view data);

}  // namespace telltale
