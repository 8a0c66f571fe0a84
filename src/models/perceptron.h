#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "models/standardiser.h"

namespace telltale {

/// A dense network with one hidden layer: bias + sum of output × sigmoid(unit's bias + weights ·
/// row). The row is standardised and clipped first.
class Perceptron {
 public:
  struct Unit {
    std::vector<float> weights;
    float bias = 0;
    float output = 0;
  };

  /// Units that are scored side by side.
  static constexpr size_t kBlock = 32;
  /// One number of each unit in a block.
  struct alignas(64) Stripe {
    float values[kBlock];
  };

  /// Throws unless each unit has a weight for each feature, and all numbers are finite.
  Perceptron(Standardiser standard, std::vector<Unit> units, float bias);

  const Standardiser& standard() const { return standard_; }
  const std::vector<Unit>& units() const { return units_; }
  float bias() const { return bias_; }
  size_t feature_count() const { return standard_.scales.size(); }

  float margin(std::span<const float> row) const;
  void margins(const Matrix& rows, std::span<float> out) const;

  /// The baseline is the margin of the mean row. The features share each unit's change as they
  /// share that of its sum (the rescale rule of Shrikumar, Greenside and Kundaje).
  double attribute(std::span<const float> row, std::span<double> contributions) const;
  void mark_used(std::vector<bool>& used) const { standard_.mark_used(used); }
  Perceptron keep(std::span<const uint32_t> features) const;

 private:
  Standardiser standard_;
  std::vector<Unit> units_;
  float bias_;
  /// For each block: a stripe of weights for each feature, one of biases, and one of outputs.
  /// Padded with 0.
  std::vector<Stripe> stripes_;
};

}  // namespace telltale
