#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "models/standardiser.h"

namespace telltale {

/// How alike two standardised vectors are.
struct SvmKernel {
  enum class Shape {
    kPolynomial,  ///< (gamma × a·b + 1)^degree, which is the linear kernel at degree 1.
    kRbf,         ///< exp(−gamma × |a − b|²)
  };
  static constexpr int kMaxDegree = 5;

  Shape shape = Shape::kRbf;
  float gamma = 1;
  int degree = 3;
};

/// bias + sum of weight × kernel(support vector, row): the form of support vector machines (Boser,
/// Guyon and Vapnik). Both vectors are standardised and clipped first.
class KernelMachine {
 public:
  /// Support vectors that are scored side by side.
  static constexpr size_t kBlock = 64;

  /// `vectors` are feature vectors as they were measured. Throws unless the parts fit each other.
  KernelMachine(SvmKernel kernel, Standardiser standard, Matrix vectors, std::vector<float> weights,
                float bias);

  const SvmKernel& kernel() const { return kernel_; }
  const Standardiser& standard() const { return standard_; }
  const Matrix& vectors() const { return vectors_; }
  const std::vector<float>& weights() const { return weights_; }
  float bias() const { return bias_; }
  size_t feature_count() const { return vectors_.columns(); }

  float margin(std::span<const float> row) const;
  void margins(const Matrix& rows, std::span<float> out) const;

  /// The baseline is the margin of the mean row. A kernel is a curve over a sum with a term for
  /// each feature, so the features share its change as they share the sum's (the rescale rule of
  /// Shrikumar, Greenside and Kundaje).
  double attribute(std::span<const float> row, std::span<double> contributions) const;
  void mark_used(std::vector<bool>& used) const;
  KernelMachine keep(std::span<const uint32_t> features) const;

  /// One number of each vector in a block.
  struct alignas(64) Stripe {
    float values[kBlock];
  };

 private:
  bool is_sound() const;

  SvmKernel kernel_;
  Standardiser standard_;
  Matrix vectors_;
  std::vector<float> weights_;
  float bias_;
  /// For each block: a stripe for each standardised feature, then one of weights. Padded with 0.
  std::vector<Stripe> stripes_;
};

}  // namespace telltale
