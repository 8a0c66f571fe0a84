#include <gtest/gtest.h>

#include <algorithm>

#include "base/normal_noise.h"
#include "learn/monitor/gradient.h"
#include "models/monitor/inference.h"
#include "support/vector_targets.h"

namespace telltale::cnn {
namespace {

Network drawn_network(Design design, size_t values) {
  Network network(design, values, 3);
  NormalNoise normal{Random(1)};
  for (const Layer& layer : network.layers) {
    for (size_t i = layer.first_weight; i < layer.first_bias() + layer.filters; ++i)
      network.weights[i] = normal() * std::sqrt(2.0F / static_cast<float>(layer.depth()));
  }
  return network;
}

std::vector<float> drawn_powers(size_t count) {
  NormalNoise normal{Random(2)};
  std::vector<float> powers(count);
  for (float& power : powers) power = std::exp(2 * normal());
  return powers;
}

/// By the definitions, in doubles.
std::vector<double> plainly(const Network& network, const std::vector<float>& powers) {
  std::vector<float> input(network.input_count());
  write_input(network.design, powers, input.data());
  std::vector<double> values(input.begin(), input.end());
  for (const Layer& layer : network.layers) {
    std::vector<double> sums;
    for (size_t position = 0; position < layer.positions(); ++position) {
      for (size_t filter = 0; filter < layer.filters; ++filter) {
        double sum = network.weights[layer.first_bias() + filter];
        const float* weight = &network.weights[layer.first_weight + filter];
        const double* value = &values[position * layer.channels];
        for (size_t left = layer.depth(); left > 0; --left, weight += layer.filters)
          sum += *weight * *value++;
        sums.push_back(sum);
      }
    }
    if (&layer == &network.layers.back()) return sums;
    values.assign(layer.pooled() * layer.filters, 0);
    for (size_t i = 0; i < values.size(); ++i) {
      for (size_t step = 0; step < layer.pool; ++step)
        values[i] = std::max(
            values[i],
            sums[(i / layer.filters * layer.stride + step) * layer.filters + i % layer.filters]);
    }
  }
  return {};
}

TEST(Network, ThePapersHasThePapersShape) {
  const Network network(Design::kPaper, 40960, 7);
  const size_t flattened = 64 * 1614;
  EXPECT_EQ(network.weight_count(),
            10 * 56 + 30 * 351 + 64 * 451 + 120 * (flattened + 1) + 60 * 121 + 24 * 61 + 7 * 25);
}

TEST(Network, FastPathsAgreeWithTheDefinitions) {
  // The largest takes both long convolutions through transforms, and a dense layer in 8 bits.
  for (const auto& [design, values, tolerance] : {std::tuple(Design::kCompact, 1234, 1e-4),
                                                  {Design::kPaper, 1024, 1e-4},
                                                  {Design::kPaper, 13000, 0.05}}) {
    const Network network = drawn_network(design, values);
    const std::vector<float> powers = drawn_powers(values);
    const std::vector<double> expected = plainly(network, powers);
    on_every_vector_target([&, within = tolerance] {
      Inference inference(network);
      inference(std::vector<float>(powers.size(), 1e6F));  // Nothing of it may linger.
      const std::span<const float> scores = inference(powers);
      for (size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(scores[i], expected[i], within);
    });
  }
}

TEST(Network, GradientsAgreeWithDifferences) {
  const std::vector<float> targets{1, 0, 1};
  for (const auto& [design, values] : {std::pair(Design::kCompact, 120), {Design::kPaper, 720}}) {
    Network network = drawn_network(design, values);
    const std::vector<float> powers = drawn_powers(values);
    Gradient gradient(network);
    gradient.start_batch();
    gradient.add(powers, targets, nullptr);
    const auto loss = [&] {
      const std::vector<double> outputs = plainly(network, powers);
      double sum = 0;
      for (size_t i = 0; i < outputs.size(); ++i)
        sum += std::log1p(std::exp(outputs[i])) - targets[i] * outputs[i];
      return sum;
    };
    Random random(3);
    for (const Layer& layer : network.layers) {
      for (int trial = 0; trial < 6; ++trial) {
        const size_t index = trial == 0
                                 ? layer.first_bias()
                                 : layer.first_weight + random.below(layer.depth() * layer.filters);
        const float was = network.weights[index];
        const float up = network.weights[index] = was + 2e-5F;
        const double above = loss();
        const float down = network.weights[index] = was - 2e-5F;
        const double slope = (above - loss()) / (up - down);
        network.weights[index] = was;
        EXPECT_NEAR(gradient.sum()[index], slope, 1e-4 + 0.01 * std::abs(slope)) << index;
      }
    }
  }
}

}  // namespace
}  // namespace telltale::cnn
