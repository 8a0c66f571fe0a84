#include "learn/adversary/blends.h"

#include <cmath>

namespace telltale {
namespace {

/// A group holds a fixed number of timer samples, so other work dilutes its counts too.
bool is_level(const FeaturePlan& plan, size_t input) {
  return plan.graph.inputs()[input].view == View::kLevel ||
         plan.grid.kind == Grid::Kind::kSampleGroups;
}

}  // namespace

std::vector<Frame> benign_frames(const Dataset& dataset, const FeaturePlan& plan) {
  const Dataset some = dataset.benign_part().sample(300);
  Framer framer(plan.graph.inputs(), plan.grid);
  std::vector<Frame> frames;
  frames.reserve(some.runs.size());
  for (const LabelledRun& run : some.runs) frames.push_back(framer.frame(run.recording));
  return frames;
}

Frame mixed(const FeaturePlan& plan, Frame run, const Frame& benign, double amount) {
  for (size_t input = 0; input < plan.graph.inputs().size(); ++input) {
    for (size_t step = 0; step < run.steps; ++step) {
      const double added = benign.input(input)[step % benign.steps];
      double& value = run.input(input)[step];
      if (!is_missing(added))
        value = (value + amount * added) / (is_level(plan, input) ? 1 + amount : 1);
    }
  }
  return run;
}

Frame stretched(const FeaturePlan& plan, const Frame& run, const Frame* benign, size_t times) {
  // One step for a whole run grows longer; other steps grow in number.
  const size_t copies = plan.grid.kind == Grid::Kind::kWhole ? 1 : times;
  const auto factor = static_cast<double>(times);
  Frame slow{
      .steps = run.steps * copies, .coverage = run.coverage, .duration_s = run.duration_s * factor};
  for (size_t edge = 0; !run.edges_s.empty() && edge <= slow.steps; ++edge) {
    const size_t step = std::min(edge / copies, run.steps - 1);
    const double into = static_cast<double>(edge - step * copies) / static_cast<double>(copies);
    slow.edges_s.push_back(factor * std::lerp(run.edges_s[step], run.edges_s[step + 1], into));
  }
  for (size_t input = 0; input < plan.graph.inputs().size(); ++input) {
    for (size_t step = 0; step < slow.steps; ++step)
      slow.values.push_back(run.input(input)[step / copies]);
  }
  if (benign != nullptr) slow = mixed(plan, std::move(slow), *benign, factor - 1);
  for (size_t i = 0; i < slow.values.size(); ++i) {
    if (!is_level(plan, i / slow.steps)) slow.values[i] /= static_cast<double>(copies);
  }
  return slow;
}

}  // namespace telltale
