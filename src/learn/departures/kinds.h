#pragma once

#include <span>

#include "learn/kinds.h"

namespace telltale {

/// The learners of `--benign-only`. Their margin is how far a row departs from all the examples.
/// The first is the default.
std::span<const Kind> departure_kinds();

}  // namespace telltale
