// The training of a `Perceptron`, with its steps compiled once for each vector instruction set.
#include "learn/learners/backpropagation.h"

#include "base/random.h"
#include "base/statistics.h"
#include "learn/learners/standard_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/learners/backpropagation_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "models/perceptron-inl.h"

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {
namespace {

constexpr size_t kUnits = Perceptron::kBlock;
constexpr size_t kBatch = 32;
constexpr size_t kAtOnce = 4;

/// Stripes of parameters, and Adam's running means of their gradients and of those squared.
class Adam {
 public:
  explicit Adam(size_t count) : values(count), gradients(count), means_(count), squares_(count) {}

  /// The first `decaying` stripes are also drawn towards zero.
  void step(float rate, float decay, size_t decaying) {
    constexpr float kMeanRate = 0.1F;
    constexpr float kSquareRate = 0.01F;
    constexpr float kLeastSquare = 1e-12F;  // Also keeps slow subnormal numbers away.
    const Floats tag;
    mean_weight_ += kMeanRate * (1 - mean_weight_);
    square_weight_ += kSquareRate * (1 - square_weight_);
    const Vector size = hn::Set(tag, rate * std::sqrt(square_weight_) / mean_weight_);
    for (size_t i = 0; i < values.size(); ++i) {
      const Vector pull = hn::Set(tag, i < decaying ? decay : 0);
      for (size_t lane = 0; lane < kUnits; lane += hn::Lanes(tag)) {
        const auto blend = [&](Stripe& running, Vector next, float share) HWY_ATTR {
          const Vector old = hn::Load(tag, running.values + lane);
          const Vector blended = hn::MulAdd(hn::Sub(next, old), hn::Set(tag, share), old);
          hn::Store(blended, tag, running.values + lane);
          return blended;
        };
        const Vector value = hn::Load(tag, values[i].values + lane);
        const Vector gradient = hn::MulAdd(pull, value, hn::Load(tag, gradients[i].values + lane));
        const Vector square = hn::MulAdd(gradient, gradient, hn::Set(tag, kLeastSquare));
        const Vector change =
            hn::Mul(blend(means_[i], gradient, kMeanRate),
                    hn::ApproximateReciprocalSqrt(blend(squares_[i], square, kSquareRate)));
        hn::Store(hn::NegMulAdd(size, change, value), tag, values[i].values + lane);
      }
    }
  }

  std::vector<Stripe> values;
  std::vector<Stripe> gradients;

 private:
  std::vector<Stripe> means_;
  std::vector<Stripe> squares_;
  float mean_weight_ = 0;
  float square_weight_ = 0;
};

class Network {
 public:
  Network(const StandardRows& data, Random& random)
      : data_(data), features_(data.points.columns()), adam_(features_ + 3) {
    const auto draw = [&](Stripe& stripe, double reach) {
      for (float& value : stripe.values) value = reach * (2 * random.uniform() - 1);
    };
    for (size_t i = 0; i < features_; ++i) {
      if (data.standard.scales[i] != 0) draw(adam_.values[i], std::sqrt(6.0 / features_));
    }
    draw(adam_.values[outputs()], 0.3);
    draw(adam_.values[biases()], 1);
  }

  void learn(std::span<const uint32_t, kBatch> rows, float rate, float decay) {
    for (size_t i = 0; i < kBatch; ++i) points_[i] = data_.points.row(rows[i]).data();
    forward();
    backward(rows);
    size_t first = 0;
    for (; first + kAtOnce <= features_; first += kAtOnce) weight_gradients<kAtOnce>(first);
    for (; first < features_; ++first) weight_gradients<1>(first);
    adam_.step(rate, decay, outputs() + 1);
  }

  Perceptron finish() const {
    std::vector<Perceptron::Unit> units(kUnits);
    for (size_t unit = 0; unit < kUnits; ++unit) {
      const auto value = [&](size_t stripe) { return adam_.values[stripe].values[unit]; };
      units[unit] = {{}, value(biases()), value(outputs())};
      for (size_t i = 0; i < features_; ++i) units[unit].weights.push_back(value(i));
    }
    return {data_.standard, std::move(units), adam_.values.back().values[0]};
  }

 private:
  // After a stripe of weights for each feature come these, and last the output's bias in lane 0.
  size_t outputs() const { return features_; }
  size_t biases() const { return features_ + 1; }

  void forward() {
    for (size_t first = 0; first < kBatch; first += kAtOnce) {
      combine_stripes<kAtOnce>(
          std::span(adam_.values).first(features_), adam_.values[biases()],
          [&](size_t row, size_t i) { return points_[first + row][i]; },
          [&](size_t row, size_t lane, Vector sum)
              HWY_ATTR { hn::Store(sigmoids(sum), Floats(), hidden_[first + row].values + lane); });
    }
  }

  /// Turns `hidden_` from the units' outputs into the gradients of their sums.
  void backward(std::span<const uint32_t, kBatch> rows) {
    constexpr float kSure = 20;  // Smaller errors would only breed slow subnormal numbers.
    const Floats tag;
    const float* weights = adam_.values[outputs()].values;
    std::fill(adam_.gradients.begin() + outputs(), adam_.gradients.end(), Stripe{});
    std::array<float, kBatch> errors;
    for (size_t i = 0; i < kBatch; ++i) {
      Vector sum = hn::Zero(tag);
      for (size_t lane = 0; lane < kUnits; lane += hn::Lanes(tag)) {
        sum =
            hn::MulAdd(hn::Load(tag, hidden_[i].values + lane), hn::Load(tag, weights + lane), sum);
      }
      const float margin = adam_.values.back().values[0] + hn::GetLane(hn::SumOfLanes(tag, sum));
      const float sign = data_.signs[rows[i]];
      errors[i] =
          -sign * data_.weights[rows[i]] * sigmoid(-std::min(sign * margin, kSure)) / kBatch;
      adam_.gradients.back().values[0] += errors[i];
    }
    for (size_t lane = 0; lane < kUnits; lane += hn::Lanes(tag)) {
      Vector of_outputs = hn::Zero(tag);
      Vector of_biases = of_outputs;
      for (size_t i = 0; i < kBatch; ++i) {
        const Vector output = hn::Load(tag, hidden_[i].values + lane);
        const Vector blame = hn::Mul(hn::Set(tag, errors[i]), output);
        const Vector of_sum =
            hn::Mul(hn::NegMulAdd(blame, output, blame), hn::Load(tag, weights + lane));
        hn::Store(of_sum, tag, hidden_[i].values + lane);
        of_outputs = hn::Add(of_outputs, blame);
        of_biases = hn::Add(of_biases, of_sum);
      }
      hn::Store(of_outputs, tag, adam_.gradients[outputs()].values + lane);
      hn::Store(of_biases, tag, adam_.gradients[biases()].values + lane);
    }
  }

  template <size_t kCount>
  void weight_gradients(size_t first) {
    combine_stripes<kCount>(
        hidden_, Stripe{},
        [&](size_t feature, size_t row) { return points_[row][first + feature]; },
        [&](size_t feature, size_t lane, Vector sum)
            HWY_ATTR { hn::Store(sum, Floats(), adam_.gradients[first + feature].values + lane); });
  }

  const StandardRows& data_;
  size_t features_;
  Adam adam_;
  std::array<const float*, kBatch> points_;
  std::array<Stripe, kBatch> hidden_;
};

Perceptron backpropagate(const StandardRows& data, Random& random) {
  // Few features need many long steps to bend the boundary; many features need few short ones.
  constexpr double kStepsTimesFeatures = 400'000;
  constexpr double kRateOfOneFeature = 0.25;
  constexpr double kLeastEpochs = 5;
  constexpr double kMostEpochs = 500;
  constexpr double kDecayPerRow = 0.03;
  const double features = data.points.columns();
  const double epoch = std::ceil(static_cast<double>(data.size()) / kBatch);
  const auto steps = static_cast<size_t>(
      std::clamp(kStepsTimesFeatures / (features + 32), kLeastEpochs * epoch, kMostEpochs * epoch));
  const double first_rate = kRateOfOneFeature / std::sqrt(features + 1);

  Network network(data, random);
  std::array<uint32_t, kBatch> rows;
  for (size_t step = 0; step < steps; ++step) {
    for (uint32_t& row : rows) row = random.below(data.size());
    network.learn(rows, first_rate * (steps - step) / steps, kDecayPerRow / data.size());
  }
  return network.finish();
}

}  // namespace
}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale {

HWY_EXPORT(backpropagate);

Perceptron fit_perceptron(const Examples& examples, uint64_t seed) {
  Random random(seed);
  return HWY_DYNAMIC_DISPATCH(backpropagate)(StandardRows(examples, true), random);
}

}  // namespace telltale
#endif
