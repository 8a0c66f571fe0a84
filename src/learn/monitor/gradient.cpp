#include "learn/monitor/gradient.h"

#include <algorithm>

#include "base/statistics.h"

namespace telltale::cnn {
namespace {

constexpr float kDropoutRate = 0.05F;

void drop_out(std::span<float> values, Random& random) {
  for (float& value : values) value /= 1 - kDropoutRate;
  const auto gap = [&] {
    return static_cast<size_t>(std::log1p(-random.uniform()) / std::log1p(-kDropoutRate));
  };
  for (size_t i = gap(); i < values.size(); i += 1 + gap()) values[i] = 0;
}

}  // namespace

Gradient::Gradient(const Network& network)
    : network_(network), sum_(with_slack(network.weight_count())) {
  size_t most = 0;
  for (const Layer& layer : network.layers) {
    const size_t inputs = layer.length * layer.channels;
    const size_t sums = layer.positions() * layer.filters;
    tapes_.push_back(
        {with_slack(inputs), with_slack(sums), with_slack(layer.depth() * layer.filters)});
    most = std::max({most, inputs, sums});
  }
  by_sums_ = by_input_ = with_slack(most);
}

void Gradient::start_batch() {
  std::ranges::fill(sum_, 0);
  for (size_t i = 1; i < tapes_.size(); ++i) {
    const Layer& layer = network_.layers[i];
    const float* weight = &network_.weights[layer.first_weight];
    for (size_t row = 0; row < layer.depth(); ++row) {
      for (size_t filter = 0; filter < layer.filters; ++filter)
        tapes_[i].transposed[filter * layer.depth() + row] = *weight++;
    }
  }
}

void Gradient::forward(std::span<const float> powers, Random* dropout) {
  write_input(network_.design, powers, tapes_[0].input.data());
  for (size_t i = 0; i < tapes_.size(); ++i) {
    const Layer& layer = network_.layers[i];
    Tape& tape = tapes_[i];
    const bool drops = dropout != nullptr && layer.positions() > 1;
    tape.kept = drops ? 1 - kDropoutRate : 1;
    if (drops) drop_out({tape.input.data(), layer.length * layer.channels}, *dropout);
    convolve(layer, network_.weights.data(), tape.input.data(), tape.sums.data());
    if (i + 1 == tapes_.size()) break;
    rectify_and_pool(tape.sums.data(), layer.filters, layer.pool, layer.stride, layer.pooled(),
                     tapes_[i + 1].input.data());
  }
}

/// From `by_input_` of the next layer to `by_sums_` of this one.
void Gradient::back_through_pool(size_t index) {
  const Layer& layer = network_.layers[index];
  const Tape& next = tapes_[index + 1];
  const float* sums = tapes_[index].sums.data();
  std::fill_n(by_sums_.begin(), layer.positions() * layer.filters, 0);
  for (size_t position = 0, at = 0; position < layer.pooled(); ++position) {
    for (size_t filter = 0; filter < layer.filters; ++filter, ++at) {
      if (by_input_[at] == 0 || next.input[at] == 0) continue;
      const size_t first = position * layer.stride * layer.filters + filter;
      size_t best = first;
      for (size_t i = first; i < first + layer.pool * layer.filters; i += layer.filters)
        best = sums[i] > sums[best] ? i : best;
      by_sums_[best] += by_input_[at] / next.kept;
    }
  }
}

void Gradient::back_through_weights(size_t index) {
  const Layer& layer = network_.layers[index];
  const float one = 1;
  multiply({layer.depth(), layer.positions(), layer.filters, tapes_[index].input.data(), 1,
            layer.channels, by_sums_.data(), &sum_[layer.first_weight], layer.filters});
  multiply({1, layer.positions(), layer.filters, &one, 0, 0, by_sums_.data(),
            &sum_[layer.first_bias()], 0});
  if (index == 0) return;
  std::fill_n(by_input_.begin(), layer.length * layer.channels, 0);
  multiply({layer.positions(), layer.filters, layer.depth(), by_sums_.data(), layer.filters, 1,
            tapes_[index].transposed.data(), by_input_.data(), layer.channels});
}

double Gradient::add(std::span<const float> powers, std::span<const float> targets,
                     Random* dropout) {
  forward(powers, dropout);
  const std::span<const float> outputs(tapes_.back().sums.data(), targets.size());
  for (size_t i = 0; i < targets.size(); ++i) {
    const double error = sigmoid(outputs[i]) - targets[i];
    by_sums_[i] = std::abs(error) < 1e-9 ? 0 : static_cast<float>(error);  // Subnormals are slow.
  }
  for (size_t index = tapes_.size(); index-- > 0;) {
    back_through_weights(index);
    if (index > 0) back_through_pool(index - 1);
  }
  return logistic_loss(outputs, targets);
}

double logistic_loss(std::span<const float> log_odds, std::span<const float> targets) {
  double loss = 0;
  for (size_t i = 0; i < targets.size(); ++i) {
    const double wrong = targets[i] > 0 ? -log_odds[i] : log_odds[i];
    loss += std::max(wrong, 0.0) + std::log1p(std::exp(-std::abs(wrong)));
  }
  return loss;
}

}  // namespace telltale::cnn
