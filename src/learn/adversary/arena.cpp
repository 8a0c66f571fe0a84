#include "learn/adversary/arena.h"

#include "features/reductions.h"
#include "learn/adversary/guide.h"

#include <algorithm>

namespace telltale {

CountArena::CountArena(const Model& model, const Form& guide, const Judgement& start,
                       std::span<const double> allowance, double intensity)
    : Arena(model, guide, start), extractor_(model.plan) {
  const Frame& frame = start.frame;
  block = frame.steps;
  least.resize(frame.values.size());
  for (size_t i = 0; i < frame.values.size(); ++i) {
    const double count = frame.values[i];
    most.push_back(count >= 0 ? static_cast<float>(std::log1p(
                                    intensity * allowance[i / frame.steps] / (1 + count)))
                              : 0);
  }
}

Judgement CountArena::judge(const Change& change) {
  Frame frame = start_.frame;
  for (size_t i = 0; i < change.size(); ++i) {
    if (change[i] > 0) frame.values[i] += (1 + frame.values[i]) * std::expm1(double{change[i]});
  }
  return judge_.of_frame(std::move(frame));
}

Change CountArena::slopes(const Judgement& at) {
  const std::vector<double> by_count =
      extractor_.pull_back(at.frame, at.windows, slopes_of(guide_, at));
  Change slopes(most.size());
  for (size_t i = 0; i < slopes.size(); ++i) {
    if (most[i] > 0) slopes[i] = static_cast<float>(by_count[i] * (1 + at.frame.values[i]));
  }
  return slopes;
}

FeatureArena::FeatureArena(const Model& model, const Form& guide, const Judgement& start,
                           const Standardiser& standard, double deviations)
    : Arena(model, guide, start) {
  for (const float scale : standard.scales) spreads_.push_back(scale > 0 ? 1 / scale : 0);
  most.assign(start.features.vectors().rows() * spreads_.size(), static_cast<float>(deviations));
  least.assign(most.size(), -static_cast<float>(deviations));
}

Judgement FeatureArena::judge(const Change& change) {
  Features features = start_.features;
  const float* next = change.data();
  for (size_t row = 0; row < features.vectors().rows(); ++row) {
    const std::span<float> values = features.vectors().row(row);
    for (size_t i = 0; i < values.size(); ++i) values[i] += *next++ * spreads_[i];
  }
  return judge_.of_frame(start_.frame, std::move(features));
}

Change FeatureArena::slopes(const Judgement& at) {
  const Matrix by_feature = slopes_of(guide_, at);
  Change slopes(most.size());
  auto next = slopes.begin();
  for (size_t row = 0; row < by_feature.rows(); ++row)
    next = std::ranges::transform(by_feature.row(row), spreads_, next, std::multiplies()).out;
  return slopes;
}

std::vector<double> mean_counts(const Graph& graph, std::span<const Frame> benign) {
  std::vector<double> allowance(graph.inputs().size());
  std::vector<double> means(benign.size());
  for (size_t input = 0; input < allowance.size(); ++input) {
    if (graph.inputs()[input].view != View::kCount) continue;
    for (size_t i = 0; i < benign.size(); ++i) means[i] = mean_of(benign[i].input(input));
    allowance[input] = std::fmax(0, mean_of(means));
  }
  return allowance;
}

}  // namespace telltale
