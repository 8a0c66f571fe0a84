#pragma once

#include "models/model.h"

namespace telltale {

/// The model that `scripts/learn_model.py` made: it needs only timer samples.
Model builtin_model();
std::string_view builtin_model_bytes();

}  // namespace telltale
