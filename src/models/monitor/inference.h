#pragma once

#include <optional>
#include <span>
#include <vector>

#include "models/monitor/fourier_convolution.h"

namespace telltale::cnn {

/// Runs a network, each layer in the way that is fastest for its size. Each thread needs its own;
/// the network must outlive it.
class Inference {
 public:
  explicit Inference(const Network& network);

  /// A score for each state, valid until the next call.
  std::span<const float> operator()(std::span<const float> powers);

 private:
  struct Step {
    std::optional<FourierConvolution> by_fourier;
    /// Of a dense layer too large for the caches: its weights in 16 bits, as bfloat16.
    std::vector<uint16_t, LineAllocator<uint16_t>> short_weights;
  };

  void run_hidden(const Layer& layer, Step& step);

  const Network& network_;
  std::vector<Step> steps_;
  AlignedFloats input_;
  AlignedFloats output_;
  AlignedFloats sums_;
};

}  // namespace telltale::cnn
