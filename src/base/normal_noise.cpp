#include "base/normal_noise.h"

#include <cmath>
#include <numbers>

namespace telltale {
namespace {

std::vector<float> normal_quantiles() {
  constexpr size_t kCount = 65536;
  std::vector<float> quantiles(kCount);
  double x = 0;
  for (size_t i = kCount / 2; i < kCount; ++i) {
    const double share = (static_cast<double>(i) + 0.5) / kCount;
    double step = 1;
    while (std::abs(step) > 1e-4) {  // Newton's method, from the last one.
      const double density = std::exp(-x * x / 2) / std::sqrt(2 * std::numbers::pi);
      step = (share - std::erfc(-x / std::numbers::sqrt2) / 2) / density;
      x += step;
    }
    quantiles[i] = static_cast<float>(x);
    quantiles[kCount - 1 - i] = -quantiles[i];
  }
  return quantiles;
}

}  // namespace

NormalNoise::NormalNoise(const Random& random) : random_(random) {
  static const std::vector<float> quantiles = normal_quantiles();
  quantiles_ = quantiles.data();
}

}  // namespace telltale
