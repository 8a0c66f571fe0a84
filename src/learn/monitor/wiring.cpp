#include "learn/monitor/wiring.h"

#include <algorithm>

namespace telltale {
namespace {

constexpr float kPaperRate = 0.001F;
constexpr float kCompactRate = 0.01F;

/// Marks the bands where a state has more than a thousandth of its peak's power.
void mark_lines(const StateSignature& signature, const Bands& bands, std::vector<bool>& marks) {
  const float peak = std::max(signature.excess[bands.lower(signature.strongest)],
                              signature.excess[bands.upper(signature.strongest)]);
  for (const size_t index : signature.support) {
    if (signature.excess[index] > peak / 1000) marks[bands.band_of(index)] = true;
  }
}

bool any_near(const std::vector<bool>& marks, size_t band, size_t reach) {
  const auto end = marks.begin() + std::min(marks.size(), band + reach + 1);
  return std::find(marks.begin() + (band - std::min(band, reach)), end, true) != end;
}

std::vector<bool> telling_bands(const StateSignature& own, const Signatures& signatures,
                                const Bands& bands) {
  std::vector<bool> marks(bands.count());
  for (const std::vector<StateSignature>& states : signatures.of_program) {
    for (const StateSignature& other : states) {
      std::vector<bool> its(bands.count());
      mark_lines(other, bands, its);
      if (any_near(its, own.strongest, 4)) mark_lines(other, bands, marks);
    }
  }
  return marks;
}

}  // namespace

std::vector<Adam::Pace> wire(cnn::Network& network, const Signatures& signatures,
                             const Bands& bands, size_t program, Random& random) {
  const bool is_compact = network.design != cnn::Design::kPaper;
  std::vector<Adam::Pace> paces(network.weight_count(), {is_compact ? kCompactRate : kPaperRate});
  for (const cnn::Layer& layer : network.layers) {
    const double bound = std::sqrt(6.0 / static_cast<double>(layer.depth()));  // He et al.
    for (size_t i = layer.first_weight; i < layer.first_bias(); ++i)
      network.weights[i] = static_cast<float>(bound * (2 * random.uniform() - 1));
  }
  const cnn::Layer& last = network.layers.back();
  std::fill_n(&network.weights[last.first_bias()], last.filters, -2);  // Most states are absent.
  if (!is_compact) return paces;

  const cnn::Layer& first = network.layers[0];
  for (size_t state = 0; state < last.filters; ++state) {
    const std::vector<bool> marks =
        telling_bands(signatures.of_program[program][state], signatures, bands);
    paces[last.first_bias() + state].rate *= 4;
    for (size_t row = 0; row < last.depth(); ++row) {
      const size_t band = row / last.channels * first.stride + first.kernel / 2;
      const size_t weight = last.first_weight + row * last.filters + state;
      network.weights[weight] = 0;
      paces[weight] = any_near(marks, band, 3) ? Adam::Pace{kCompactRate / 2, 5e-4F} : Adam::Pace{};
    }
  }
  return paces;
}

}  // namespace telltale
