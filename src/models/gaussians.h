#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "models/standardiser.h"

namespace telltale {

/// The logarithm of the ratio of two normal densities with independent features: the form of naive
/// Bayes. With b and m a value's clipped distances from the benign and the malicious mean, each
/// feature adds its offset + (b² − m²) / 2. A missing value adds nothing.
class Gaussians {
 public:
  /// Throws unless all is finite, and each feature's scales are both positive or both 0.
  Gaussians(Standardiser benign, Standardiser malicious);

  const Standardiser& benign() const { return benign_; }
  const Standardiser& malicious() const { return malicious_; }
  /// The logarithm of the malicious scale over the benign.
  const std::vector<float>& offsets() const { return offsets_; }
  size_t feature_count() const { return offsets_.size(); }

  float margin(std::span<const float> row) const;
  void margins(const Matrix& rows, std::span<float> out) const;

  double attribute(std::span<const float> row, std::span<double> contributions) const;
  void mark_used(std::vector<bool>& used) const { benign_.mark_used(used); }
  Gaussians keep(std::span<const uint32_t> features) const {
    return {benign_.keep(features), malicious_.keep(features)};
  }

 private:
  float term(std::span<const float> row, size_t feature) const;

  Standardiser benign_;
  Standardiser malicious_;
  std::vector<float> offsets_;
};

}  // namespace telltale
