#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.h"

namespace telltale {

struct Condition {
  uint32_t feature = 0;
  float threshold = 0;
  bool above = false;  ///< Whether it asks for a greater value; else for one that is no greater.
  bool holds_if_missing = false;

  bool holds(std::span<const float> row) const {
    return std::isnan(row[feature]) ? holds_if_missing : (row[feature] > threshold) == above;
  }
};

struct Rule {
  std::vector<Condition> conditions;
  float value = 0;

  bool holds(std::span<const float> row) const;
};

/// The value of the first rule whose conditions all hold: a decision list (Rivest).
class RuleList {
 public:
  /// Throws unless each rule has a condition, and all numbers are finite.
  RuleList(std::vector<Rule> rules, float otherwise, size_t feature_count);

  const std::vector<Rule>& rules() const { return rules_; }
  /// The margin where no rule holds.
  float otherwise() const { return otherwise_; }
  size_t feature_count() const { return feature_count_; }

  /// The rule that decides, or null.
  const Rule* rule_for(std::span<const float> row) const;
  float margin(std::span<const float> row) const;
  void margins(const Matrix& rows, std::span<float> out) const;

  /// The deciding rule's conditions share its value equally. Where none holds, each rule has an
  /// equal share, which goes to those of its conditions that failed.
  double attribute(std::span<const float> row, std::span<double> contributions) const;
  void mark_used(std::vector<bool>& used) const;
  RuleList keep(std::span<const uint32_t> features) const;

 private:
  std::vector<Rule> rules_;
  float otherwise_;
  size_t feature_count_;
};

}  // namespace telltale
