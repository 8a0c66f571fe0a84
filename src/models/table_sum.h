#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/matrix.h"

namespace telltale {

/// A feature cut into ranges. Range r holds the values above edge r − 1, up to and with edge r.
/// One more slot, the last, is for a missing value.
struct Axis {
  uint32_t feature = 0;
  std::vector<float> edges;

  size_t slots() const { return edges.size() + 2; }
  size_t slot_of(std::span<const float> row) const;
};

/// A value for each slot of an axis, or a row of them for each slot of a second axis.
struct LookupTable {
  Axis axis;
  std::optional<Axis> given;
  std::vector<float> values;

  float value_for(std::span<const float> row) const {
    return values[(given ? given->slot_of(row) * axis.slots() : 0) + axis.slot_of(row)];
  }
};

/// A bias plus a value from each of some tables: the form of 1R and of Bayesian networks.
class TableSum {
 public:
  /// Throws unless edges rise, each slot has a value, and all numbers are finite.
  TableSum(std::vector<LookupTable> tables, float bias, size_t feature_count);

  const std::vector<LookupTable>& tables() const { return tables_; }
  float bias() const { return bias_; }
  size_t feature_count() const { return feature_count_; }

  float margin(std::span<const float> row) const;
  void margins(const Matrix& rows, std::span<float> out) const;

  /// Credits each table's value to the feature of its first axis.
  double attribute(std::span<const float> row, std::span<double> contributions) const;
  void mark_used(std::vector<bool>& used) const;
  TableSum keep(std::span<const uint32_t> features) const;

 private:
  std::vector<LookupTable> tables_;
  float bias_;
  size_t feature_count_;
};

}  // namespace telltale
