#include "models/kernel_machine.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "models/parts.h"

namespace telltale {
namespace {

/// One feature's part of the sum inside a kernel.
double term(const SvmKernel& kernel, double a, double b) {
  return kernel.gamma * (kernel.shape == SvmKernel::Shape::kRbf ? -(a - b) * (a - b) : a * b);
}

double curve(const SvmKernel& kernel, double sum) {
  return kernel.shape == SvmKernel::Shape::kRbf ? std::exp(sum) : std::pow(sum + 1, kernel.degree);
}

}  // namespace

KernelMachine::KernelMachine(SvmKernel kernel, Standardiser standard, Matrix vectors,
                             std::vector<float> weights, float bias)
    : kernel_(kernel),
      standard_(std::move(standard)),
      vectors_(std::move(vectors)),
      weights_(std::move(weights)),
      bias_(bias) {
  if (!is_sound()) throw Error("a kernel form is malformed");
  const size_t features = feature_count();
  stripes_.resize((weights_.size() + kBlock - 1) / kBlock * (features + 1));
  for (size_t vector = 0; vector < weights_.size(); ++vector) {
    Stripe* block = &stripes_[vector / kBlock * (features + 1)];
    for (size_t i = 0; i < features; ++i) {
      block[i].values[vector % kBlock] = standard_.clipped(vectors_.row(vector), i);
    }
    block[features].values[vector % kBlock] = weights_[vector];
  }
}

bool KernelMachine::is_sound() const {
  return kernel_.gamma > 0 && std::isfinite(kernel_.gamma) && kernel_.degree >= 1 &&
         kernel_.degree <= SvmKernel::kMaxDegree && standard_.fits(feature_count()) &&
         weights_.size() == vectors_.rows() && all_finite(weights_) && std::isfinite(bias_);
}

void KernelMachine::margins(const Matrix& rows, std::span<float> out) const {
  score_each(*this, rows, out);
}

double KernelMachine::attribute(std::span<const float> row, std::span<double> contributions) const {
  const auto kernel_curve = [&](double sum) { return curve(kernel_, sum); };
  double baseline = bias_;
  std::vector<double> changes(feature_count());
  for (size_t vector = 0; vector < weights_.size(); ++vector) {
    double sum_at_mean = 0;
    double change = 0;
    for (size_t i = 0; i < changes.size(); ++i) {
      const double support = standard_.clipped(vectors_.row(vector), i);
      const double at_mean = term(kernel_, 0, support);
      changes[i] = term(kernel_, standard_.clipped(row, i), support) - at_mean;
      sum_at_mean += at_mean;
      change += changes[i];
    }
    baseline += weights_[vector] * curve(kernel_, sum_at_mean);
    const double slope = weights_[vector] * chord_slope(kernel_curve, sum_at_mean, change);
    for (size_t i = 0; i < changes.size(); ++i) contributions[i] += slope * changes[i];
  }
  return baseline;
}

void KernelMachine::mark_used(std::vector<bool>& used) const { standard_.mark_used(used); }

KernelMachine KernelMachine::keep(std::span<const uint32_t> features) const {
  Matrix vectors(features.size());
  for (size_t i = 0; i < vectors_.rows(); ++i) vectors.append(picked(vectors_.row(i), features));
  return {kernel_, standard_.keep(features), std::move(vectors), weights_, bias_};
}

}  // namespace telltale
