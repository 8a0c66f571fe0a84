#pragma once

#include <span>
#include <vector>

#include "features/spectra/fourier.h"
#include "features/spectra/frames.h"

namespace telltale {

class Stft {
 public:
  explicit Stft(const StftShape& shape);

  /// The mean magnitudes of `shape.span()` samples: from 0 Hz up, then the negative frequencies.
  std::span<const float> operator()(std::span<const Iq> samples);

 private:
  StftShape shape_;
  Fourier fourier_;
  AlignedFloats taper_;  ///< Each weight twice, for both parts of a sample.
  AlignedFloats magnitudes_;
};

/// Ten times the logarithm of each power, held between -20 and 100 dB.
void to_decibels(std::span<const float> powers, float* decibels);

/// Where the greatest value is.
size_t peak_of(std::span<const float> values);

}  // namespace telltale
