#pragma once

#include <vector>

namespace telltale {

/// How an input becomes an integer: times 2^fraction_bits, rounded, and held to its width.
struct InputWord {
  static constexpr int kMostBits = 50;
  static constexpr int kMostFractionBits = 40;

  int bits = 0;  ///< Without the sign.
  int fraction_bits = 0;
  bool is_signed = false;
};

/// The word widths of a model's integer form. Training chooses them, so that every export, and the
/// reference, agree without needing its data.
struct WordWidths {
  static constexpr int kLeastPrecision = 8;
  static constexpr int kMostPrecision = 20;

  std::vector<InputWord> inputs;   ///< Empty in a model of traces, or of format 1.
  int precision = kMostPrecision;  ///< Significant bits of thresholds, weights and logarithms.
};

}  // namespace telltale
