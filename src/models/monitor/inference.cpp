#include "models/monitor/inference.h"

#include <algorithm>
#include <cmath>

namespace telltale::cnn {
namespace {

constexpr size_t kLargeDenseWeights = size_t{1} << 20;

}  // namespace

Inference::Inference(const Network& network) : network_(network), steps_(network.layers.size()) {
  size_t most = network.input_count();
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Layer& layer = network.layers[i];
    most = std::max({most, layer.positions() * layer.filters, kByteRow});
    if (FourierConvolution::pays_for(layer))
      steps_[i].by_fourier.emplace(layer, network.weights.data());
    if (i + 1 < steps_.size() && layer.positions() == 1 && layer.filters <= kByteRow &&
        layer.depth() * layer.filters >= kLargeDenseWeights)
      quantise(layer, steps_[i]);
  }
  input_ = output_ = sums_ = with_slack(most);
}

void Inference::quantise(const Layer& layer, Step& step) {
  step.bytes.resize(layer.depth() * kByteRow);
  terms_.resize(std::max(terms_.size(), layer.depth()));
  for (size_t row = 0; row < layer.depth(); ++row) {
    const std::span weights(&network_.weights[layer.first_weight + row * layer.filters],
                            layer.filters);
    float unit = 1e-30F;
    for (const float weight : weights) unit = std::max(unit, std::abs(weight) / 127);
    step.units.push_back(unit);
    for (size_t i = 0; i < weights.size(); ++i)
      step.bytes[row * kByteRow + i] = static_cast<int8_t>(std::lrint(weights[i] / unit));
  }
}

/// What the ReLU before it set to zero is not even read.
void Inference::sum_bytes(const Layer& layer, const Step& step) {
  size_t count = 0;
  for (uint32_t row = 0; row < step.units.size(); ++row) {
    terms_[count] = {row, input_[row] * step.units[row]};
    count += input_[row] > 0 ? 1 : 0;
  }
  std::fill_n(sums_.begin(), kByteRow, 0);
  std::copy_n(&network_.weights[layer.first_bias()], layer.filters, sums_.begin());
  add_byte_rows(std::span(terms_).first(count), step.bytes.data(), sums_.data());
}

void Inference::run_hidden(const Layer& layer, Step& step) {
  constexpr size_t kPooledAtOnce = 127;  // So that the sums stay in the first cache.
  const float* weights = network_.weights.data();
  const auto pool = [&](size_t first, size_t count) {
    rectify_and_pool(sums_.data(), layer.filters, layer.pool, layer.stride, count,
                     &output_[first * layer.filters]);
  };
  if (step.by_fourier) {
    (*step.by_fourier)(input_.data(), sums_.data());
    return pool(0, layer.pooled());
  }
  if (!step.bytes.empty()) {
    sum_bytes(layer, step);
    return pool(0, 1);
  }
  for (size_t first = 0; first < layer.pooled(); first += kPooledAtOnce) {
    const size_t count = std::min(kPooledAtOnce, layer.pooled() - first);
    Layer part = layer;
    part.length = (count - 1) * layer.stride + layer.pool + layer.kernel - 1;
    convolve(part, weights, &input_[first * layer.stride * layer.channels], sums_.data());
    pool(first, count);
  }
}

std::span<const float> Inference::operator()(std::span<const float> powers) {
  write_input(network_.design, powers, input_.data());
  for (size_t i = 0; i + 1 < steps_.size(); ++i) {
    run_hidden(network_.layers[i], steps_[i]);
    std::swap(input_, output_);
  }
  convolve(network_.layers.back(), network_.weights.data(), input_.data(), sums_.data());
  return {sums_.data(), network_.layers.back().filters};
}

}  // namespace telltale::cnn
