#pragma once

#include <string>

#include "base/matrix.h"

namespace telltale {

/// A PNG as a data URL, with a pixel for each value: dark at 0 and bright at 1.
std::string raster_url(const Matrix& shades);

}  // namespace telltale
