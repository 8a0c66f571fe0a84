#pragma once

#include <span>

#include "learn/kinds.h"

namespace telltale {

/// The learners of `--monotonic`. Their margin never falls when a feature rises.
std::span<const Kind> monotone_kinds();

}  // namespace telltale
