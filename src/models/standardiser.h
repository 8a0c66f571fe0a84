#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "models/parts.h"

namespace telltale {

/// Turns each feature into standard deviations from its mean. A missing value becomes the mean.
struct Standardiser {
  /// Beyond this, one wild value would drown all other features, and could overflow a power.
  static constexpr float kClip = 10;

  float operator()(std::span<const float> row, size_t feature) const {
    if (std::isnan(row[feature]) || scales[feature] == 0) return 0;
    return (row[feature] - centers[feature]) * scales[feature];
  }
  float clipped(std::span<const float> row, size_t feature) const {
    return std::clamp((*this)(row, feature), -kClip, kClip);
  }

  bool fits(size_t features) const {
    return centers.size() == features && scales.size() == features && all_finite(centers) &&
           all_finite(scales);
  }
  void mark_used(std::vector<bool>& used) const {
    for (size_t i = 0; i < scales.size(); ++i) used[i] = used[i] || scales[i] != 0;
  }
  Standardiser keep(std::span<const uint32_t> features) const {
    return {picked(centers, features), picked(scales, features)};
  }

  std::vector<float> centers;
  std::vector<float> scales;  ///< 0 for a feature that never varies.
};

}  // namespace telltale
