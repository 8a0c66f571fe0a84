#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"

namespace telltale {

/// bias + sum of weight × (value − center). A missing value counts as its center.
class Linear {
 public:
  /// Throws unless there is a center for each weight, and all are finite.
  Linear(std::vector<float> weights, std::vector<float> centers, float bias);

  const std::vector<float>& weights() const { return weights_; }
  const std::vector<float>& centers() const { return centers_; }
  float bias() const { return bias_; }
  size_t feature_count() const { return weights_.size(); }

  float margin(std::span<const float> row) const;
  void margins(const Matrix& rows, std::span<float> out) const;

  double attribute(std::span<const float> row, std::span<double> contributions) const;
  void mark_used(std::vector<bool>& used) const;
  Linear keep(std::span<const uint32_t> features) const;

 private:
  std::vector<float> weights_;
  std::vector<float> centers_;
  float bias_;
};

}  // namespace telltale
