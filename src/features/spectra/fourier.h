#pragma once

#include <memory>

#include "base/aligned.h"

namespace telltale {

/// A forward transform of complex numbers, real and imaginary parts in turn. This is the only way
/// to FFTW, so a build that must avoid the GPL replaces one file.
class Fourier {
 public:
  explicit Fourier(size_t size);

  float* input() { return input_.data(); }
  /// Transforms the input, and returns the result.
  const float* run();

 private:
  AlignedFloats input_;
  AlignedFloats output_;
  std::shared_ptr<void> plan_;
};

}  // namespace telltale
