#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/monitor/kernels.h"

namespace telltale::cnn {

/// A convolution without padding; then, except in the last layer, a ReLU and max-pooling. A dense
/// layer is one whose kernel spans its whole input.
struct Layer {
  size_t length = 0;  ///< Positions that come in.
  size_t channels = 0;
  size_t kernel = 0;
  size_t filters = 0;
  size_t pool = 1;
  size_t stride = 1;
  size_t first_weight = 0;

  size_t depth() const { return kernel * channels; }
  size_t positions() const { return length - kernel + 1; }
  size_t pooled() const { return (positions() - pool) / stride + 1; }
  /// Its weights are `depth()` rows of a value for each filter, and then a row of biases.
  size_t first_bias() const { return first_weight + depth() * filters; }
};

enum class Design : uint8_t {
  kCompact,   ///< One convolution over both sidebands at once, and the outputs straight from it.
  kPaper,     ///< Figure 5 of MarCNNet.
  kOneSided,  ///< The compact one, for devices whose loops show on one side of the carrier only.
};

/// From a frame's spectrum to the log-odds that each state of one program is running. They are not
/// normalised, since two copies of the program can be in two states.
struct Network {
  Network() = default;
  /// With weights of zero. Throws if there are too few values for the design.
  Network(Design design, size_t values, size_t states);

  Design design = Design::kCompact;
  std::vector<Layer> layers;
  AlignedFloats weights;  ///< With slack.

  size_t weight_count() const { return layers.back().first_bias() + layers.back().filters; }
  size_t input_count() const { return layers[0].length * layers[0].channels; }
};

/// Puts a frame's powers, in decibels, where a network of that design takes them.
void write_input(Design design, std::span<const float> powers, float* input);

/// The sums of a layer, before its ReLU.
void convolve(const Layer& layer, const float* weights, const float* input, float* sums);

}  // namespace telltale::cnn
