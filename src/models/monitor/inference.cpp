#include "models/monitor/inference.h"

#include <algorithm>
#include <bit>

namespace telltale::cnn {
namespace {

constexpr size_t kLargeDenseWeights = size_t{1} << 20;

size_t short_width(const Layer& layer) {
  return (layer.filters + 2 * kSlack - 1) / (2 * kSlack) * (2 * kSlack);
}

uint16_t upper_half(float value) {
  return static_cast<uint16_t>((std::bit_cast<uint32_t>(value) + 0x8000) >> 16);
}

}  // namespace

Inference::Inference(const Network& network) : network_(network), steps_(network.layers.size()) {
  size_t most = network.input_count();
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Layer& layer = network.layers[i];
    most = std::max({most, layer.positions() * layer.filters, short_width(layer)});
    if (FourierConvolution::pays_for(layer))
      steps_[i].by_fourier.emplace(layer, network.weights.data());
    if (layer.positions() > 1 || layer.depth() * layer.filters < kLargeDenseWeights) continue;
    steps_[i].short_weights.resize(layer.depth() * short_width(layer));
    for (size_t row = 0; row < layer.depth(); ++row) {
      const float* from = &network.weights[layer.first_weight + row * layer.filters];
      std::transform(from, from + layer.filters, &steps_[i].short_weights[row * short_width(layer)],
                     upper_half);
    }
  }
  input_ = output_ = sums_ = with_slack(most);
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
  if (!step.short_weights.empty()) {
    std::copy_n(weights + layer.first_bias(), layer.filters, sums_.data());
    add_short_rows(input_.data(), layer.depth(), step.short_weights.data(), short_width(layer),
                   sums_.data());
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
