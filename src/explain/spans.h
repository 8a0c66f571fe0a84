#pragma once

#include <span>
#include <vector>

#include "features/frame.h"

namespace telltale {

struct WeightedSpan {
  Window steps;
  double weight = 0;
  double centre = 0;  ///< Of its weight, in steps. It moves less than the edges do.
};

/// Up to that many steps that weigh anything, heaviest first.
std::vector<size_t> heaviest_steps(std::span<const double> weights, size_t most);

/// The stretches in which weight gathers, heaviest first. Faint ones are left out.
std::vector<WeightedSpan> heavy_spans(std::span<const double> weights);

/// How the spans lie in a run.
struct Pattern {
  enum class Kind : uint8_t { kNone, kCluster, kPeriodic, kRecurring, kThroughout };

  Kind kind = Kind::kNone;
  double period_steps = kMissing;
};

Pattern pattern_of(std::span<const WeightedSpan> spans, size_t steps);

}  // namespace telltale
