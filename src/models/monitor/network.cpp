#include "models/monitor/network.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "features/spectra/stft.h"

namespace telltale::cnn {
namespace {

constexpr size_t kDense = 0;

struct Stage {
  size_t filters;
  size_t kernel = kDense;
  size_t pool = 1;
  size_t stride = 1;
};

}  // namespace

Network::Network(Design chosen, size_t values, size_t states) : design(chosen) {
  const bool is_compact = design != Design::kPaper;
  const std::vector<Stage> stages =
      is_compact ? std::vector<Stage>{{8, 9, 2, 2}, {states}}
                 : std::vector<Stage>{{10, 55, 10, 5}, {30, 35, 10, 5}, {64, 15}, {120}, {60}, {24},
                                      {states}};
  Layer layer{.length = is_compact ? values / 2 : values, .channels = is_compact ? 2U : 1U};
  for (const Stage& stage : stages) {
    layer.kernel = stage.kernel == kDense ? layer.length : stage.kernel;
    layer.filters = stage.filters;
    layer.pool = stage.pool;
    layer.stride = stage.stride;
    if (layer.length + 1 < layer.kernel + layer.pool) {
      throw Error(fmt::format("a spectrum of {} values is too short for this network", values),
                  "give a longer window with --fft");
    }
    layers.push_back(layer);
    layer = {.length = layer.pooled(), .channels = layer.filters, .first_weight = weight_count()};
  }
  weights = with_slack(weight_count());
}

void write_input(Design design, std::span<const float> powers, float* input) {
  constexpr float kPerDecibel = 0.1F;
  thread_local std::vector<float> decibels;
  decibels.resize(powers.size());
  to_decibels(powers, decibels.data());
  if (design == Design::kPaper) {
    for (size_t i = 0; i < powers.size(); ++i) input[i] = kPerDecibel * decibels[i];
    return;
  }
  const size_t bands = powers.size() / 2;
  // A line without its twin is another transmitter's, and so is kept from the network.
  const float most_uneven_db = design == Design::kOneSided ? HUGE_VALF : 4;
  for (size_t band = 0; band < bands; ++band) {
    const float weaker = std::min(decibels[bands - 1 - band], decibels[bands + band]);
    const float stronger = std::max(decibels[bands - 1 - band], decibels[bands + band]);
    input[2 * band] = kPerDecibel * weaker;
    input[2 * band + 1] = kPerDecibel * std::min(stronger, weaker + most_uneven_db);
  }
}

void convolve(const Layer& layer, const float* weights, const float* input, float* sums) {
  multiply({layer.positions(), layer.depth(), layer.filters, input, layer.channels, 1,
            weights + layer.first_weight, sums, layer.filters, weights + layer.first_bias()});
}

}  // namespace telltale::cnn
