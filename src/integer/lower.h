#pragma once

#include "integer/builder.h"
#include "models/model.h"

namespace telltale::integer {

inline constexpr size_t kMostWindowSteps = 1'024;

/// Why a model has no form in integers; empty if it has one.
std::string obstacle(const Model& model);

/// All of a model in integers: features, form, calibration, and the sum over windows. Throws with
/// the `obstacle`, and the flags that remove it.
Program lower(const Model& model, Style style = Style::kSmall);

}  // namespace telltale::integer
