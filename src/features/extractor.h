#pragma once

#include <span>
#include <vector>

#include "base/matrix.h"
#include "features/features.h"
#include "features/frame.h"
#include "features/plan.h"

namespace telltale {

/// Computes a plan's features. Training, scanning and watching all come through here.
/// It keeps its buffers between calls, so each thread needs its own. The plan must outlive it.
class Extractor {
 public:
  explicit Extractor(const FeaturePlan& plan);

  /// A row for each window. If the plan's scope is the whole run, a shorter window gives the
  /// features of a run that was like that window throughout.
  Features features(const Frame& frame, std::span<const Window> windows);

  /// Given the slopes of something by each of those features' vectors, its slopes by each of the
  /// frame's values.
  std::vector<double> pull_back(const Frame& frame, std::span<const Window> windows,
                                const Matrix& feature_slopes);

 private:
  using Slopes = std::vector<std::vector<double>>;  ///< By node and step.

  void pull_back_scalars(const Frame& frame, Window window, Slopes& slopes) const;
  void pull_back_elementwise(NodeId id, Slopes& slopes) const;
  /// The steps of `window` that lie in the node's part of the run.
  static Window phase_of(const Node& node, size_t run_steps, Window window);
  Matrix vectors(const Frame& frame, std::span<const Window> windows);
  /// The steps that a total stands for.
  size_t steps_in_total(const Frame& frame) const;
  /// Where every window is one step, the scalars are series too, and are computed as such.
  bool is_step_by_step(const Frame& frame, std::span<const Window> windows) const;
  void compute_step_by_step(const Frame& frame, Matrix& matrix);
  /// The series nodes' values over `block`.
  void compute_series(const Frame& frame, Window block);
  void compute_scalars(const Frame& frame, Window window);
  void apply_elementwise(NodeId id, size_t count);
  double reduce(const Node& node, const Frame& frame, Window window);
  std::span<const double> series(NodeId id, Window window) const;

  const FeaturePlan& plan_;
  std::vector<NodeId> series_nodes_;
  std::vector<NodeId> scalar_nodes_;
  Window block_;
  std::vector<double> buffer_;
  std::vector<double*> values_;  ///< Where in `buffer_` each node's values are.
  std::vector<double> sorted_;
  NodeId sorted_node_ = 0;  ///< Quantiles of one series share one sort.
};

}  // namespace telltale
