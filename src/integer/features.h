#pragma once

#include <optional>
#include <vector>

#include "integer/reductions.h"
#include "models/model.h"

namespace telltale::integer {

/// A model's feature graph in integers. Logarithms are taken first, so a ratio is a difference and
/// nothing is ever divided.
class FeatureArithmetic {
 public:
  /// Reads this step's sample. `takes_logs` is false where features are only compared.
  FeatureArithmetic(Builder& builder, const Model& model, bool takes_logs);

  /// Whether the model has what it needs of a window of one step.
  Value sees_step() const;
  /// The features of this step alone.
  std::vector<Quantity> of_step();

  // For a longer window, the first two come before the history advances, and the last after.
  /// Returns whether the model has what it needs of the window.
  Value keep_coverage(History& history) const;
  void keep(History& history);
  std::vector<Quantity> of_window();

 private:
  bool is_required(size_t input) const;
  Value sees(std::vector<Value> counted) const;
  void apply_elementwise(bool to_series);
  std::vector<Quantity> outputs() const;

  Builder& builder_;
  const Model& model_;
  const Graph& graph_;
  bool takes_logs_;
  std::vector<Quantity> nodes_;
  std::optional<Reductions> reductions_;
};

}  // namespace telltale::integer
