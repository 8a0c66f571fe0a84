#include "models/linear.h"

#include <cmath>

#include "base/error.h"
#include "models/parts.h"

namespace telltale {

Linear::Linear(std::vector<float> weights, std::vector<float> centers, float bias)
    : weights_(std::move(weights)), centers_(std::move(centers)), bias_(bias) {
  if (weights_.size() != centers_.size() || !all_finite(weights_) || !all_finite(centers_) ||
      !std::isfinite(bias_)) {
    throw Error("a linear form is malformed");
  }
}

void Linear::margins(const Matrix& rows, std::span<float> out) const {
  score_each(*this, rows, out);
}

double Linear::attribute(std::span<const float> row, std::span<double> contributions) const {
  for (size_t i = 0; i < weights_.size(); ++i) {
    if (!std::isnan(row[i])) contributions[i] += weights_[i] * (double{row[i]} - centers_[i]);
  }
  return bias_;
}

void Linear::mark_used(std::vector<bool>& used) const {
  for (size_t i = 0; i < weights_.size(); ++i) used[i] = used[i] || weights_[i] != 0;
}

Linear Linear::keep(std::span<const uint32_t> features) const {
  return {picked(weights_, features), picked(centers_, features), bias_};
}

}  // namespace telltale
