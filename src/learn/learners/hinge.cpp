#include "learn/learners/hinge.h"

#include <algorithm>
#include <numeric>

#include "base/random.h"
#include "learn/learners/standard_rows.h"
#include "learn/learners/vectors.h"

namespace telltale {
namespace {

/// With the bias that makes the hinge loss least for those weights. Each row's loss has a kink at
/// the bias that puts it on its margin, and the slope turns where half the weight is passed.
Linear with_best_bias(const StandardRows& data, std::vector<float> w) {
  std::vector<std::pair<float, float>> kinks;
  kinks.reserve(data.size());
  for (size_t row = 0; row < data.size(); ++row) {
    kinks.emplace_back(data.signs[row] - dot(w, data.points.row(row)), data.weights[row]);
  }
  std::ranges::sort(kinks);
  const auto kink_after = [&](double weight) {
    size_t at = 0;
    while (at + 1 < kinks.size() && (weight -= kinks[at].second) > 0) ++at;
    return kinks[at].first;
  };
  // The loss may be flat between two kinks; then the middle is taken.
  constexpr double kRounding = 0.01;
  const double half = data.size() / 2.0;
  return data.linear(std::move(w),
                     (kink_after(half - kRounding) + kink_after(half + kRounding)) / 2);
}

std::vector<uint32_t> every_row(const StandardRows& data) {
  std::vector<uint32_t> rows(data.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

class Smo {
 public:
  Smo(const StandardRows& data, double cost, uint64_t seed)
      : data_(data),
        random_(seed),
        w_(data.points.columns()),
        shares_(data.size()),
        errors_(data.size()) {
    for (size_t row = 0; row < data.size(); ++row) {
      const auto most = static_cast<float>(cost * data.weights[row] * data.signs[row]);
      limits_.push_back({std::min(most, 0.F), std::max(most, 0.F)});
      squares_.push_back(dot(data.points.row(row), data.points.row(row)));
    }
  }

  std::vector<float> solve() {
    constexpr size_t kLeastVisits = 400'000;
    constexpr size_t kVisitsPerRow = 40;
    constexpr int kSweepsBetweenChecks = 20;
    const size_t most_visits = std::max(kLeastVisits, kVisitsPerRow * data_.size());
    while (visits_ < most_visits) {
      std::vector<uint32_t> rows = every_row(data_);
      if (!sweep(rows)) break;
      for (int sweeps = 0; sweeps < kSweepsBetweenChecks && sweep(rows);) ++sweeps;
    }
    return w_;
  }

 private:
  struct Limits {
    float lowest;
    float highest;
  };

  float room_to_rise(uint32_t row) const { return limits_[row].highest - shares_[row]; }
  float room_to_fall(uint32_t row) const { return shares_[row] - limits_[row].lowest; }
  float error_of(uint32_t row) const { return dot(w_, data_.points.row(row)) - data_.signs[row]; }

  /// At the optimum, no row whose share can rise has a lower error than one whose share can fall.
  /// Pairs up the rows that break this, and keeps only them in `rows`. False if there are none.
  bool sweep(std::vector<uint32_t>& rows) {
    constexpr float kTolerance = 2e-3F;
    visits_ += rows.size();
    float lowest = HUGE_VALF;
    float highest = -HUGE_VALF;
    for (const uint32_t row : rows) {
      errors_[row] = error_of(row);
      if (room_to_rise(row) > 0) lowest = std::min(lowest, errors_[row]);
      if (room_to_fall(row) > 0) highest = std::max(highest, errors_[row]);
    }
    if (highest - lowest < kTolerance) return false;

    std::vector<uint32_t> rising;
    std::vector<uint32_t> falling;
    std::erase_if(rows, [&](uint32_t row) {
      const bool rises = room_to_rise(row) > 0 && errors_[row] < highest;
      const bool falls = room_to_fall(row) > 0 && errors_[row] > lowest;
      if (rises) rising.push_back(row);
      if (falls) falling.push_back(row);
      return !rises && !falls;
    });
    random_.shuffle(rising);
    random_.shuffle(falling);
    for (size_t i = 0; i < std::max(rising.size(), falling.size()); ++i) {
      optimise_pair(rising[i % rising.size()], falling[i % falling.size()]);
    }
    return true;
  }

  /// Moves as much share from one row to the other as is best, within their limits.
  void optimise_pair(uint32_t a, uint32_t b) {
    constexpr float kLeastCurvature = 1e-6F;
    float gap = error_of(b) - error_of(a);
    if (gap < 0) {
      std::swap(a, b);
      gap = -gap;
    }
    const float room_a = room_to_rise(a);
    const float room_b = room_to_fall(b);
    if (a == b || room_a <= 0 || room_b <= 0) return;
    const float curvature =
        squares_[a] + squares_[b] - 2 * dot(data_.points.row(a), data_.points.row(b));
    const float step = std::min({gap / std::max(curvature, kLeastCurvature), room_a, room_b});
    shares_[a] = step == room_a ? limits_[a].highest : shares_[a] + step;
    shares_[b] = step == room_b ? limits_[b].lowest : shares_[b] - step;
    add_scaled(w_, step, data_.points.row(a));
    add_scaled(w_, -step, data_.points.row(b));
  }

  const StandardRows& data_;
  Random random_;
  std::vector<float> w_;       ///< The sum of share × point.
  std::vector<float> shares_;  ///< Each row's multiplier times its sign. They add up to 0.
  std::vector<float> errors_;  ///< As of the start of the sweep, and without the bias.
  std::vector<Limits> limits_;
  std::vector<float> squares_;
  size_t visits_ = 0;
};

}  // namespace

Linear fit_sgd(const Examples& examples, double cost, uint64_t seed) {
  constexpr size_t kUsualSteps = 300'000;
  constexpr size_t kLeastEpochs = 10;
  constexpr size_t kMostEpochs = 500;
  constexpr size_t kStepsPerSnapshot = 16;
  const StandardRows data(examples);
  const size_t features = data.points.columns();
  const size_t epochs = std::clamp<size_t>(kUsualSteps / data.size(), kLeastEpochs, kMostEpochs);
  const size_t steps = epochs * data.size();
  const double shrinkage = 1 / (cost * data.size());
  // The clock starts late, so that a first step moves a typical row's margin by about 1.
  const double first_time = (features + 1) / shrinkage;

  // The weights are this sum of the gradients times the step size, which spares shrinking them.
  std::vector<float> sum(features);
  double bias = 0;
  std::vector<float> mean(features);
  const size_t snapshots = steps / 2 / kStepsPerSnapshot + 1;
  std::vector<uint32_t> order = every_row(data);
  Random random(seed);
  for (size_t step = 0; step < steps; ++step) {
    if (step % order.size() == 0) random.shuffle(order);
    const uint32_t row = order[step % order.size()];
    const double rate = 1 / (shrinkage * (first_time + step));
    if (data.signs[row] * (rate * dot(sum, data.points.row(row)) + bias) < 1) {
      const float pull = data.signs[row] * data.weights[row];
      add_scaled(sum, pull, data.points.row(row));
      bias += rate * pull;
    }
    const size_t left = steps - 1 - step;
    if (left % kStepsPerSnapshot == 0 && left / kStepsPerSnapshot < snapshots) {
      add_scaled(mean, static_cast<float>(rate / snapshots), sum);
    }
  }
  return with_best_bias(data, std::move(mean));
}

Linear fit_smo(const Examples& examples, double cost, uint64_t seed) {
  const StandardRows data(examples);
  return with_best_bias(data, Smo(data, cost, seed).solve());
}

}  // namespace telltale
