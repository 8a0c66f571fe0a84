#pragma once

#include "integer/builder.h"
#include "models/model.h"

namespace telltale::integer {

/// All of a model in integers: features, form, calibration, and the sum over windows. Throws with
/// what stands in the way, and the flags that remove it.
Program lower(const Model& model, Style style = Style::kSmall);

}  // namespace telltale::integer
