#include "explain/spans.h"

#include <algorithm>
#include <numeric>

#include "base/statistics.h"

namespace telltale {
namespace {

constexpr double kLeastShareOfHeaviestStep = 0.1;
constexpr double kLeastShareOfHeaviestSpan = 0.15;

/// The usual gap between spans, if nearly all gaps are close to a multiple of it: an occurrence
/// may have been missed.
double period_of(std::span<const WeightedSpan> spans) {
  std::vector<double> centres;
  for (const WeightedSpan& span : spans) centres.push_back(span.centre);
  std::ranges::sort(centres);
  std::vector<double> gaps(centres.size());
  std::adjacent_difference(centres.begin(), centres.end(), gaps.begin());
  gaps.erase(gaps.begin());
  const double period = median(gaps);
  const auto regular = std::ranges::count_if(gaps, [&](double gap) {
    return std::abs(gap / period - std::max(1.0, std::round(gap / period))) < 0.1;
  });
  return gaps.size() >= 2 && regular >= 0.8 * gaps.size() ? period : kMissing;
}

}  // namespace

std::vector<size_t> heaviest_steps(std::span<const double> weights, size_t most) {
  std::vector<size_t> steps;
  for (size_t step = 0; step < weights.size(); ++step) {
    if (weights[step] > 0) steps.push_back(step);
  }
  std::ranges::stable_sort(steps, {}, [&](size_t step) { return -weights[step]; });
  steps.resize(std::min(most, steps.size()));
  return steps;
}

std::vector<WeightedSpan> heavy_spans(std::span<const double> weights) {
  const double bar = kLeastShareOfHeaviestStep * std::ranges::max(weights);
  if (!(bar > 0)) return {};
  // A loop's telling steps come some steps apart.
  const size_t longest_pause = std::clamp<size_t>(weights.size() / 64, 1, 16);
  std::vector<WeightedSpan> spans;
  for (size_t step = 0; step < weights.size(); ++step) {
    if (weights[step] < bar) continue;
    if (spans.empty() || step - spans.back().steps.end > longest_pause) spans.push_back({{step}});
    spans.back().steps.end = step + 1;
    spans.back().weight += weights[step];
    spans.back().centre +=
        weights[step] / spans.back().weight * (static_cast<double>(step) - spans.back().centre);
  }
  std::ranges::stable_sort(spans, std::greater(), &WeightedSpan::weight);
  const double least = kLeastShareOfHeaviestSpan * spans[0].weight;
  std::erase_if(spans, [&](const WeightedSpan& span) { return span.weight < least; });
  return spans;
}

Pattern pattern_of(std::span<const WeightedSpan> spans, size_t steps) {
  using enum Pattern::Kind;
  if (spans.empty()) return {};
  size_t covered = 0;
  double weight = 0;
  for (const WeightedSpan& span : spans) {
    covered += span.steps.size();
    weight += span.weight;
  }
  if (2 * covered > steps) return {kThroughout};
  if (spans[0].weight >= 0.75 * weight) return {kCluster};
  const double period = period_of(spans);
  return {is_missing(period) ? kRecurring : kPeriodic, period};
}

}  // namespace telltale
