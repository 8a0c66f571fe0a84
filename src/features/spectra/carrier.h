#pragma once

#include <span>

#include "features/spectra/frames.h"

namespace telltale {

/// Follows a clock line as it drifts. It stays with the line that it has, unless another is far
/// stronger, as when a receiver is tuned anew.
class CarrierFollower {
 public:
  CarrierFollower(double first_bin, bool is_complex) : bin_(first_bin), is_complex_(is_complex) {}

  /// Its place in the next spectrum, to a fraction of a bin; negative below 0 Hz.
  double follow(std::span<const float> magnitudes);

 private:
  double bin_;
  bool is_complex_;
  bool is_locked_ = false;
};

/// The bin of the strongest line. A real signal's mirror image and mean are passed over.
ptrdiff_t strongest_bin(std::span<const float> magnitudes, bool is_complex);

/// Bins go round: -1 is the last.
inline float magnitude_at(std::span<const float> magnitudes, ptrdiff_t bin) {
  const ptrdiff_t size = std::ssize(magnitudes);
  return magnitudes[(bin % size + size) % size];
}

}  // namespace telltale
