#pragma once

#include <cstddef>
#include <span>

#include "base/aligned.h"

namespace telltale::lstm {

/// Floats in the widest vector. The rows that the kernels write are a whole number of these.
constexpr size_t kLanes = 16;
/// In this order: input, forget, candidate, output.
constexpr size_t kGates = 4;
/// In this order: peak, level.
constexpr size_t kHeads = 2;

/// The parameters of an LSTM, or a gradient by them, as one array of these parts:
///
///     input      features × width
///     recurrent  hidden × width
///     gate_bias  width
///     heads      kHeads × hidden
///     bias       1
///
/// A row of `width` holds `hidden` numbers for each gate in turn.
struct Weights {
  /// All zero.
  Weights(size_t feature_count, size_t hidden_count)
      : features(feature_count), hidden(hidden_count), values(count()) {}

  size_t width() const { return kGates * hidden; }
  size_t count() const { return heads_offset() + kHeads * hidden + 1; }

  std::span<float> input(size_t feature) { return {&values[feature * width()], width()}; }
  std::span<float> recurrent() { return {&values[features * width()], hidden * width()}; }
  std::span<float> gate_bias() { return {&values[heads_offset() - width()], width()}; }
  std::span<float> heads() { return {&values[heads_offset()], kHeads * hidden}; }
  float& bias() { return values.back(); }

  std::span<const float> input(size_t feature) const { return writable().input(feature); }
  std::span<const float> recurrent() const { return writable().recurrent(); }
  std::span<const float> gate_bias() const { return writable().gate_bias(); }
  std::span<const float> heads() const { return writable().heads(); }
  float bias() const { return values.back(); }

  size_t features;
  size_t hidden;  ///< A multiple of `kLanes`.
  AlignedFloats values;

 private:
  size_t heads_offset() const { return (features + hidden + 1) * width(); }
  Weights& writable() const { return const_cast<Weights&>(*this); }
};

}  // namespace telltale::lstm
