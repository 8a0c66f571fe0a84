#pragma once

#include <span>
#include <vector>

#include "explain/finding.h"
#include "models/model.h"

namespace telltale {

/// A feature vector's log-odds, shared out exactly among its features.
class Attribution {
 public:
  /// Both must outlive it.
  Attribution(const Model& model, std::span<const float> features);

  double value(uint32_t feature) const { return features_[feature]; }
  double contribution(uint32_t feature) const { return contributions_[feature]; }

  /// The features that contribute most towards malice, or towards innocence.
  std::vector<uint32_t> strongest(bool towards_malice, size_t most) const;
  Why why(bool towards_malice, size_t most_reasons) const;

 private:
  std::vector<std::string> path() const;

  const Model& model_;
  std::span<const float> features_;
  std::vector<double> contributions_;
  double baseline_;
};

}  // namespace telltale
