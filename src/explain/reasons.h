#pragma once

#include <span>
#include <vector>

#include "explain/finding.h"
#include "models/judge.h"

namespace telltale {

/// A window's log-odds, shared out exactly among its features.
class Attribution {
 public:
  /// The model must outlive it.
  Attribution(const Model& model, std::span<const float> features);
  /// Of the telling window. It also knows in which signal the motifs are.
  Attribution(const Model& model, const Judgement& judgement);

  /// In a sequence, at the step where the feature contributes most.
  double value(uint32_t feature) const { return values_[feature]; }
  double contribution(uint32_t feature) const { return contributions_[feature]; }

  /// Of a sequence, what each step contributes; else empty.
  const std::vector<double>& by_step() const { return by_step_; }

  /// The features that contribute most towards malice, or towards innocence.
  std::vector<uint32_t> strongest(bool towards_malice, size_t most) const;
  Why why(bool towards_malice, size_t most_reasons) const;

 private:
  void attribute_steps(const Lstm& form, std::span<const float> steps);
  std::vector<Reason> reasons(bool towards_malice, size_t most) const;
  std::vector<std::string> path() const;

  const Model& model_;
  std::vector<float> values_;
  std::vector<double> contributions_;
  std::vector<double> by_step_;
  double baseline_ = 0;
  std::string motif_signal_;  ///< The one with most cycles in a motif.
};

}  // namespace telltale
