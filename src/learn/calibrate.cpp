#include "learn/calibrate.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"

namespace telltale {
namespace {

/// The pull towards the usual slope, in examples' worth.
constexpr double kPriorWeight = 0.25;
constexpr double kLeastSlopeShare = 0.1;

std::array<double, 2> class_sizes(const Outcomes& outcomes) {
  const auto malicious = static_cast<double>(std::ranges::count(outcomes.malicious, 1));
  return {std::max(1.0, outcomes.margins.size() - malicious), std::max(1.0, malicious)};
}

double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

/// The loss to minimise, with its gradient and curvature, in units of the usual slope.
struct Objective {
  double loss = 0;
  std::array<double, 2> gradient{};
  std::array<double, 3> curvature{};  ///< Slope-slope, slope-intercept, intercept-intercept.

  Objective(const Outcomes& outcomes, double usual_slope, Calibration at) {
    const auto sizes = class_sizes(outcomes);
    const double rarer = std::ranges::min(sizes);
    const double doubt = 1 / (2 * rarer + 2);  // Keeps the slope finite if the classes are apart.
    for (size_t i = 0; i < outcomes.margins.size(); ++i) {
      const double x = usual_slope * outcomes.margins[i];
      const double weight = rarer / sizes[outcomes.malicious[i]];
      const double target = outcomes.malicious[i] != 0 ? 1 - doubt : doubt;
      const double z = at.log_odds(x);
      const double p = sigmoid(z);
      add(weight * (softplus(z) - target * z), weight * (p - target), weight * p * (1 - p), x, 1);
    }
    const double off = at.slope - 1;
    add(kPriorWeight * off * off / 2, kPriorWeight * off, kPriorWeight, 1, 0);
    curvature[2] += 1e-9;
  }

  void add(double value, double first, double second, double by_slope, double by_intercept) {
    loss += value;
    gradient[0] += first * by_slope;
    gradient[1] += first * by_intercept;
    curvature[0] += second * by_slope * by_slope;
    curvature[1] += second * by_slope * by_intercept;
    curvature[2] += second * by_intercept * by_intercept;
  }

  Calibration newton_step(bool hold_slope) const {
    if (hold_slope) return {0, -gradient[1] / curvature[2]};
    const double determinant = curvature[0] * curvature[2] - curvature[1] * curvature[1];
    return {(curvature[1] * gradient[1] - curvature[2] * gradient[0]) / determinant,
            (curvature[1] * gradient[0] - curvature[0] * gradient[1]) / determinant};
  }
};

/// Newton's method, halving each step until it helps.
Calibration minimise(const Outcomes& outcomes, double usual_slope, Calibration at,
                     bool hold_slope) {
  Objective here(outcomes, usual_slope, at);
  double length = 1;
  for (int attempt = 0; attempt < 100; ++attempt) {
    const Calibration step = here.newton_step(hold_slope);
    if (length * (std::abs(step.slope) + std::abs(step.intercept)) < 1e-5) break;
    const Calibration next{at.slope + length * step.slope, at.intercept + length * step.intercept};
    const Objective there(outcomes, usual_slope, next);
    if (there.loss < here.loss) {
      at = next;
      here = there;
      length = 1;
    } else {
      length /= 2;
    }
  }
  return at;
}

}  // namespace

Calibration calibrate(const Outcomes& outcomes, double usual_slope) {
  Calibration found = minimise(outcomes, usual_slope, {0, 0}, false);
  if (found.slope < kLeastSlopeShare) {
    found = minimise(outcomes, usual_slope, {kLeastSlopeShare, 0}, true);
  }
  return {found.slope * usual_slope, found.intercept};
}

Calibration with_fewest_errors(Calibration calibration, const Outcomes& outcomes) {
  // In log-odds. A hard count would follow single outcomes.
  constexpr double kSoftness = 0.4;
  constexpr double kStep = 0.1;
  const auto sizes = class_sizes(outcomes);
  const auto cost = [&](double shift) {
    double errors = shift * shift;  // So that only many outcomes can move it far.
    for (size_t i = 0; i < outcomes.margins.size(); ++i) {
      const bool malicious = outcomes.malicious[i] != 0;
      const double log_odds = calibration.log_odds(outcomes.margins[i]) + shift;
      errors += (sizes[0] + sizes[1]) / (2 * sizes[malicious]) *
                sigmoid((malicious ? -log_odds : log_odds) / kSoftness);
    }
    return errors;
  };
  const double step = cost(kStep) < cost(-kStep) ? kStep : -kStep;
  double shift = 0;
  for (double here = cost(0), next = cost(step); next < here;
       here = std::exchange(next, cost(shift + step))) {
    shift += step;
  }
  calibration.intercept += shift;
  return calibration;
}

Calibration with_recall(Calibration calibration, const Outcomes& outcomes, double recall) {
  constexpr double kLeastToSpare = 0.5;
  if (recall <= 0) return calibration;
  std::array<std::vector<double>, 2> log_odds;
  for (size_t i = 0; i < outcomes.margins.size(); ++i)
    log_odds[outcomes.malicious[i]].push_back(calibration.log_odds(outcomes.margins[i]));
  // Unseen programs will fall below the lowest seen, so they get half the way to the usual benign.
  const double lowest = quantile(log_odds[1], 1 - recall);
  const double to_spare = std::fmax(kLeastToSpare, (lowest - median(log_odds[0])) / 2);
  calibration.intercept += std::fmax(0, to_spare - lowest);
  return calibration;
}

Calibration calibrate_departures(const std::vector<double>& margins, double false_positive_rate) {
  constexpr double kLogOddsAgainstMedian = 4;
  constexpr double kLeastGap = 1e-3;  // Keeps data that never varies from reaching the threshold.
  constexpr size_t kFewest = 10;
  if (margins.size() < kFewest) {
    throw Error(
        fmt::format("{} benign runs or windows are too few to learn what is normal",
                    margins.size()),
        fmt::format("give at least {}; a false positive rate of 1% takes hundreds", kFewest));
  }
  const double usual = median(margins);
  const double gap = std::max(kLeastGap, quantile(margins, 1 - false_positive_rate) - usual);
  const double slope = kLogOddsAgainstMedian / gap;
  return {slope, -slope * (usual + gap)};
}

bool Fitness::beats(const Fitness& other) const {
  return other.log_loss - log_loss >= 0.02 * other.log_loss + 0.003;
}

bool Fitness::clearly_beats(const Fitness& other) const {
  // Outcomes are not independent, nor always the same ones, so the gain must be of some size too.
  if (!beats(other)) return false;
  if (losses.size() != other.losses.size()) return true;
  const double gain = other.log_loss - log_loss;
  double variance = 0;
  for (size_t i = 0; i < losses.size(); ++i) {
    variance += std::pow(other.losses[i] - losses[i] - gain / losses.size(), 2);
  }
  return gain > std::sqrt(variance);
}

Fitness fitness_of(const Outcomes& outcomes, const Calibration& calibration) {
  const auto sizes = class_sizes(outcomes);
  Fitness fitness;
  for (size_t i = 0; i < outcomes.margins.size(); ++i) {
    const bool malicious = outcomes.malicious[i] != 0;
    const double log_odds = calibration.log_odds(outcomes.margins[i]);
    const double weight = 0.5 / sizes[malicious];
    fitness.losses.push_back(
        static_cast<float>(weight * softplus(malicious ? -log_odds : log_odds)));
    fitness.log_loss += fitness.losses.back();
    fitness.accuracy += weight * ((log_odds >= 0) == malicious);
  }
  return fitness;
}

}  // namespace telltale
