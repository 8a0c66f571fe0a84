#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "models/lstm/weights.h"
#include "models/sequence.h"
#include "models/standardiser.h"

namespace telltale {

/// A function from a sequence to a margin: one layer of long short-term memory (Hochreiter and
/// Schmidhuber, with the forget gate of Gers, Schmidhuber and Cummins) on standardised, clipped
/// features.
///
/// Two linear heads read each step's hidden state, and `lstm::Pool` gathers them over time. The
/// state restarts on overlapping chunks (`lstm/chunks.h`), so a step sees between 16 and 63 steps
/// before it, and a change to a step touches at most two chunks.
///
/// Whatever takes a sequence throws if it is empty or has other features.
class Lstm {
 public:
  static constexpr size_t kMaxHidden = 256;

  /// `parameters` are laid out as `lstm::Weights` says, and `hidden` is a multiple of 16. Throws
  /// unless the parts fit each other.
  Lstm(Standardiser standard, size_t hidden, std::span<const float> parameters);

  const Standardiser& standard() const { return standard_; }
  size_t hidden() const { return weights_.hidden; }
  std::span<const float> parameters() const { return weights_.values; }
  const lstm::Weights& weights() const { return weights_; }
  size_t feature_count() const { return weights_.features; }

  float margin(const Sequence& sequence) const;
  /// Of the steps' vectors, one after another.
  float margin(std::span<const float> steps) const {
    return margin(Sequence(steps, feature_count()));
  }
  /// Each row is a sequence of one step.
  void margins(const Matrix& rows, std::span<float> out) const;

  /// For each step, the margin of a sequence whose every step looked as suspicious as this one.
  std::vector<float> evidence(const Sequence& sequence) const;

  /// The slope of the margin by each value as it was measured: 0 where that is missing or clipped.
  Matrix gradient(const Sequence& sequence) const;

  struct Attribution {
    Matrix contributions;  ///< By step and feature. They add up to the margin less `baseline`.
    double baseline = 0;   ///< The margin of as many mean rows, so it depends only on the length.
  };
  /// Integrated gradients from the mean row (Sundararajan, Taly and Yan). It costs about as much as
  /// a hundred margins.
  Attribution attribute_steps(const Sequence& sequence) const;
  /// Adds each feature's share, over all steps, to `contributions`, and returns the baseline.
  double attribute(const Sequence& sequence, std::span<double> contributions) const;
  double attribute(std::span<const float> steps, std::span<double> contributions) const {
    return attribute(Sequence(steps, feature_count()), contributions);
  }

  void mark_used(std::vector<bool>& used) const;
  Lstm keep(std::span<const uint32_t> features) const;

  /// Throws unless this can score `sequence`.
  void check(const Sequence& sequence) const;

 private:
  Standardiser standard_;
  lstm::Weights weights_;
};

}  // namespace telltale
