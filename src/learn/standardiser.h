#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "base/matrix.h"

namespace telltale {

/// Gives each feature mean 0 and standard deviation 1. A missing value becomes the mean.
struct Standardiser {
  explicit Standardiser(const Matrix& rows);

  float operator()(std::span<const float> row, size_t feature) const {
    return std::isnan(row[feature]) ? 0 : (row[feature] - centers[feature]) * scales[feature];
  }

  std::vector<float> centers;
  std::vector<float> scales;  ///< 0 for a feature that never varies.
};

}  // namespace telltale
