#pragma once

#include "models/monitor/network.h"

namespace telltale::cnn {

/// A convolution by overlap and save, which for the paper's long kernels takes a tenth of the
/// arithmetic. Channels lie in the lanes of vectors, and since the kernels are real, two blocks
/// share each transform as its real and imaginary parts.
class FourierConvolution {
 public:
  static bool pays_for(const Layer& layer);

  FourierConvolution(const Layer& layer, const float* weights);

  /// As `convolve`.
  void operator()(const float* input, float* sums);

 private:
  void transform_kernels(const float* weights);
  void load_pair(const float* input, size_t first, float* rows) const;
  void store_pair(const float* rows, size_t first, float* sums) const;

  Layer layer_;
  size_t length_;  ///< Of a block.
  size_t step_;    ///< Outputs of a block.
  size_t in_width_;
  size_t out_width_;
  std::vector<float> turns_;
  AlignedFloats kernels_;  ///< For each frequency, the complex weights as a real matrix.
  AlignedFloats biases_;   ///< What they add at frequency zero, and then zeros for the others.
  AlignedFloats in_;
  AlignedFloats out_;
};

}  // namespace telltale::cnn
