#include "learn/networks/adam.h"

#include <cmath>

namespace telltale {

Adam::Adam(std::vector<Pace> paces, double max_gradient_length)
    : paces_(std::move(paces)),
      max_gradient_length_(max_gradient_length),
      means_(paces_.size()),
      squares_(paces_.size()) {}

void Adam::descend(std::span<const float> gradient, std::span<float> parameters) {
  constexpr float kMeanMemory = 0.9F;
  constexpr float kSquareMemory = 0.99F;
  constexpr float kLeastSpread = 1e-8F;
  double length = 0;
  for (const float slope : gradient) length += double{slope} * slope;
  length = std::sqrt(length);
  const auto clip =
      static_cast<float>(length > max_gradient_length_ ? max_gradient_length_ / length : 1);

  mean_start_ *= kMeanMemory;
  square_start_ *= kSquareMemory;
  const auto unbias = static_cast<float>(std::sqrt(1 - square_start_) / (1 - mean_start_));
  for (size_t i = 0; i < parameters.size(); ++i) {
    const float slope = clip * gradient[i];
    const float mean = kMeanMemory * means_[i] + (1 - kMeanMemory) * slope;
    const float square = kSquareMemory * squares_[i] + (1 - kSquareMemory) * slope * slope;
    means_[i] = mean;
    squares_[i] = square;
    parameters[i] -= paces_[i].rate * unbias * mean / (std::sqrt(square) + kLeastSpread) +
                     paces_[i].decay * parameters[i];
  }
}

}  // namespace telltale
