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
    /// Of a dense layer too large for the caches: its weights in a byte each, and each row's unit.
    std::vector<int8_t, LineAllocator<int8_t>> bytes;
    std::vector<float> units;
  };

  void quantise(const Layer& layer, Step& step);
  void sum_bytes(const Layer& layer, const Step& step);
  void run_hidden(const Layer& layer, Step& step);

  const Network& network_;
  std::vector<Step> steps_;
  AlignedFloats input_;
  AlignedFloats output_;
  AlignedFloats sums_;
  std::vector<Term> terms_;
};

}  // namespace telltale::cnn
