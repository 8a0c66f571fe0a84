#include "evaluate/metrics.h"

#include <algorithm>

#include "base/random.h"
#include "base/statistics.h"

namespace telltale {
namespace {

constexpr int kResamples = 1000;
constexpr double kZ = 1.96;

/// An unknown verdict ranks as badly as it can.
double rank_of(const Case& one) {
  if (one.verdict != Verdict::kUnknown) return one.score;
  return one.malicious ? -1 : 2;
}

std::vector<Case> most_suspicious_first(std::span<const Case> cases) {
  std::vector<Case> ranked(cases.begin(), cases.end());
  std::ranges::stable_sort(ranked, std::greater(), rank_of);
  return ranked;
}

template <typename WeightOf>
Metrics measure_ranked(std::span<const Case> ranked, WeightOf weight_of) {
  std::array<double, 2> all{};
  std::array<double, 2> right{};
  for (const Case& one : ranked) {
    all[one.malicious] += weight_of(one);
    right[one.malicious] += one.is_right() ? weight_of(one) : 0;
  }
  const double false_positives = all[0] - right[0];

  std::array<double, 2> above{};
  double area = 0;
  double caught_at_1_percent = 0;
  for (size_t i = 0; i < ranked.size();) {
    std::array<double, 2> tied{};
    const double rank = rank_of(ranked[i]);
    for (; i < ranked.size() && rank_of(ranked[i]) == rank; ++i) {
      tied[ranked[i].malicious] += weight_of(ranked[i]);
    }
    area += tied[0] * (above[1] + tied[1] / 2);
    above = {above[0] + tied[0], above[1] + tied[1]};
    if (rank >= 0 && above[0] * 100 <= all[0]) caught_at_1_percent = above[1];
  }

  return {.balanced_accuracy = (right[0] / all[0] + right[1] / all[1]) / 2,
          .recall = right[1] / all[1],
          .false_positive_rate = false_positives / all[0],
          .precision = right[1] / (right[1] + false_positives),
          .f1 = 2 * right[1] / (right[1] + all[1] + false_positives),
          .auc = area / (all[0] * all[1]),
          .recall_at_1_percent = all[0] > 0 ? caught_at_1_percent / all[1] : kMissing};
}

/// Clusters that hold only benign cases, only malicious ones, and both.
std::array<std::vector<uint32_t>, 3> strata_of(std::span<const Case> cases, size_t clusters) {
  std::vector<int> classes(clusters);
  for (const Case& one : cases) classes[one.cluster] |= one.malicious ? 2 : 1;
  std::array<std::vector<uint32_t>, 3> strata;
  for (uint32_t i = 0; i < clusters; ++i) {
    if (classes[i] != 0) strata[classes[i] - 1].push_back(i);
  }
  return strata;
}

void widen(Intervals& intervals, double Metrics::*rate, const Metrics& measured, double trials) {
  const double p = measured.*rate;
  const double middle = (p * trials + kZ * kZ / 2) / (trials + kZ * kZ);
  const double half = kZ * std::sqrt(p * (1 - p) * trials + kZ * kZ / 4) / (trials + kZ * kZ);
  intervals.low.*rate = std::min(intervals.low.*rate, std::max(0.0, middle - half));
  intervals.high.*rate = std::max(intervals.high.*rate, std::min(1.0, middle + half));
}

}  // namespace

Metrics measure(std::span<const Case> cases) {
  return measure_ranked(most_suspicious_first(cases), [](const Case& one) { return one.count; });
}

std::vector<CurvePoint> curve_of(std::span<const Case> cases) {
  constexpr double kLeastStep = 0.004;
  std::array<double, 2> all{};
  for (const Case& one : cases) all[one.malicious] += one.count;
  if (all[0] == 0 || all[1] == 0) return {};

  const std::vector<Case> ranked = most_suspicious_first(cases);
  std::vector<CurvePoint> curve(1);
  std::array<double, 2> above{};
  for (size_t i = 0; i < ranked.size(); ++i) {
    above[ranked[i].malicious] += ranked[i].count;
    const bool is_last = i + 1 == ranked.size();
    if (!is_last && rank_of(ranked[i + 1]) == rank_of(ranked[i])) continue;
    const CurvePoint point{above[0] / all[0], above[1] / all[1], above[1] / (above[0] + above[1])};
    const double step = point.false_positive_rate - curve.back().false_positive_rate +
                        point.recall - curve.back().recall;
    if (is_last || step >= kLeastStep) curve.push_back(point);
  }
  curve[0].precision = curve[1].precision;
  return curve;
}

Intervals intervals_of(std::span<const Case> cases, uint64_t seed) {
  const std::vector<Case> ranked = most_suspicious_first(cases);
  std::vector<uint32_t> draws(std::ranges::max(cases, {}, &Case::cluster).cluster + 1);
  const auto strata = strata_of(cases, draws.size());
  Random random(seed);
  std::vector<Metrics> resampled;
  for (int i = 0; i < kResamples; ++i) {
    std::ranges::fill(draws, 0);
    for (const auto& stratum : strata) {
      for (size_t left = stratum.size(); left > 0; --left)
        ++draws[stratum[random.below(stratum.size())]];
    }
    resampled.push_back(
        measure_ranked(ranked, [&](const Case& one) { return one.count * draws[one.cluster]; }));
  }

  Intervals intervals{};
  std::vector<double> values(resampled.size());
  for (const MetricName& metric : kMetricNames) {
    std::ranges::transform(resampled, values.begin(), metric.value);
    intervals.low.*metric.value = quantile(values, 0.025);
    intervals.high.*metric.value = quantile(values, 0.975);
  }
  const Metrics measured = measure(cases);
  const auto benign = static_cast<double>(strata[0].size() + strata[2].size());
  const auto malicious = static_cast<double>(strata[1].size() + strata[2].size());
  for (const auto rate :
       {&Metrics::recall, &Metrics::precision, &Metrics::f1, &Metrics::recall_at_1_percent}) {
    widen(intervals, rate, measured, malicious);
  }
  // An AUC varies no more than a rate from as many trials as the smaller class has (van Dantzig).
  widen(intervals, &Metrics::auc, measured, std::min(benign, malicious));
  widen(intervals, &Metrics::false_positive_rate, measured, benign);
  // The mean of two rates is as sure as one rate from this many trials.
  widen(intervals, &Metrics::balanced_accuracy, measured,
        4 * benign * malicious / (benign + malicious));
  return intervals;
}

}  // namespace telltale
