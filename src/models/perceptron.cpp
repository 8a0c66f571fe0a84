#include "models/perceptron.h"

#include "base/error.h"
#include "base/statistics.h"
#include "models/parts.h"

namespace telltale {

Perceptron::Perceptron(Standardiser standard, std::vector<Unit> units, float bias)
    : standard_(std::move(standard)), units_(std::move(units)), bias_(bias) {
  const size_t features = feature_count();
  const auto is_sound = [&](const Unit& unit) {
    return unit.weights.size() == features && all_finite(unit.weights) &&
           std::isfinite(unit.bias) && std::isfinite(unit.output);
  };
  if (!standard_.fits(features) || !std::isfinite(bias) || !std::ranges::all_of(units_, is_sound)) {
    throw Error("a network is malformed");
  }
  stripes_.resize((units_.size() + kBlock - 1) / kBlock * (features + 2));
  for (size_t index = 0; index < units_.size(); ++index) {
    Stripe* stripe = &stripes_[index / kBlock * (features + 2)];
    const auto append = [&](float value) { (stripe++)->values[index % kBlock] = value; };
    std::ranges::for_each(units_[index].weights, append);
    append(units_[index].bias);
    append(units_[index].output);
  }
}

double Perceptron::attribute(std::span<const float> row, std::span<double> contributions) const {
  double baseline = bias_;
  for (const Unit& unit : units_) {
    const auto term = [&](size_t i) { return double{unit.weights[i]} * standard_.clipped(row, i); };
    double change = 0;
    for (size_t i = 0; i < feature_count(); ++i) change += term(i);
    baseline += unit.output * sigmoid(unit.bias);
    const double slope = unit.output * chord_slope(sigmoid, unit.bias, change);
    for (size_t i = 0; i < feature_count(); ++i) contributions[i] += slope * term(i);
  }
  return baseline;
}

Perceptron Perceptron::keep(std::span<const uint32_t> features) const {
  std::vector<Unit> units = units_;
  for (Unit& unit : units) unit.weights = picked(unit.weights, features);
  return {standard_.keep(features), std::move(units), bias_};
}

}  // namespace telltale
