#pragma once

#include "base/matrix.h"
#include "models/standardiser.h"

namespace telltale {

/// Gives each feature of `rows` mean 0 and standard deviation 1.
Standardiser fit_standardiser(const Matrix& rows);

}  // namespace telltale
