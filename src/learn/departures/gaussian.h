#pragma once

#include "base/matrix.h"
#include "models/kernel_machine.h"

namespace telltale {

/// The squared Mahalanobis distance from the mean of `rows`, for each feature. It notices a value
/// that is out of range, and also values that are each usual but never occur together.
///
/// It is a sum of squared projections, so a quadratic kernel machine computes it:
/// (1 + p)² + (1 − p)² = 2 + 2p².
KernelMachine fit_gaussian(const Matrix& rows);

}  // namespace telltale
