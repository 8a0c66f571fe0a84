#pragma once

#include <cstddef>
#include <vector>

#include "features/frame.h"
#include "features/graph.h"

namespace telltale {

/// Which steps make one feature vector.
struct Windowing {
  size_t steps = 0;  ///< 0: the whole run.
  size_t hop = 0;    ///< From the start of one window to that of the next.

  /// A window is the sequence of its steps' feature vectors, and not one vector for them all.
  bool sequences = false;

  bool whole_run() const { return steps == 0; }

  /// The windows of a frame, in order. Where they overlap, the first ones are still growing, so
  /// that a verdict need not wait. The last one reaches back so as to be full.
  std::vector<Window> windows(size_t frame_steps) const;
};

/// All that is needed to turn a recording into feature vectors.
struct FeaturePlan {
  Grid grid;
  Windowing windowing;
  Graph graph;
};

}  // namespace telltale
