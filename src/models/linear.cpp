#include "models/linear.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace telltale {

Linear::Linear(std::vector<float> weights, std::vector<float> centers, float bias)
    : weights_(std::move(weights)), centers_(std::move(centers)), bias_(bias) {
  const auto finite = [](float value) { return std::isfinite(value); };
  if (weights_.size() != centers_.size() || !std::ranges::all_of(weights_, finite) ||
      !std::ranges::all_of(centers_, finite) || !finite(bias_)) {
    throw Error("a linear form is malformed");
  }
}

void Linear::margins(const Matrix& rows, std::span<float> out) const {
  for (size_t row = 0; row < rows.rows(); ++row) out[row] = margin(rows.row(row));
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
  std::vector<float> weights;
  std::vector<float> centers;
  for (const uint32_t feature : features) {
    weights.push_back(weights_[feature]);
    centers.push_back(centers_[feature]);
  }
  return {std::move(weights), std::move(centers), bias_};
}

}  // namespace telltale
