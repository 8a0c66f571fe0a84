#include "models/table_sum.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "models/parts.h"

namespace telltale {

size_t Axis::slot_of(std::span<const float> row) const {
  const float value = row[feature];
  if (std::isnan(value)) return slots() - 1;
  // Edges are few, and counting them has no branch to mispredict.
  size_t slot = 0;
  for (const float edge : edges) slot += edge < value;
  return slot;
}

TableSum::TableSum(std::vector<LookupTable> tables, float bias, size_t feature_count)
    : tables_(std::move(tables)), bias_(bias), feature_count_(feature_count) {
  const auto fits = [&](const Axis& axis) {
    return axis.feature < feature_count && all_finite(axis.edges) &&
           std::ranges::is_sorted(axis.edges);
  };
  const auto is_sound = [&](const LookupTable& table) {
    return fits(table.axis) && (!table.given || fits(*table.given)) && all_finite(table.values) &&
           table.values.size() == table.axis.slots() * (table.given ? table.given->slots() : 1);
  };
  if (!std::isfinite(bias) || !std::ranges::all_of(tables_, is_sound)) {
    throw Error("a table is malformed");
  }
}

float TableSum::margin(std::span<const float> row) const {
  float sum = bias_;
  for (const LookupTable& table : tables_) sum += table.value_for(row);
  return sum;
}

void TableSum::margins(const Matrix& rows, std::span<float> out) const {
  score_each(*this, rows, out);
}

double TableSum::attribute(std::span<const float> row, std::span<double> contributions) const {
  for (const LookupTable& table : tables_)
    contributions[table.axis.feature] += table.value_for(row);
  return bias_;
}

void TableSum::mark_used(std::vector<bool>& used) const {
  for (const LookupTable& table : tables_) {
    used[table.axis.feature] = true;
    if (table.given) used[table.given->feature] = true;
  }
}

TableSum TableSum::keep(std::span<const uint32_t> features) const {
  const std::vector<uint32_t> places = places_among(features, feature_count_);
  std::vector<LookupTable> tables = tables_;
  for (LookupTable& table : tables) {
    table.axis.feature = places[table.axis.feature];
    if (table.given) table.given->feature = places[table.given->feature];
  }
  return {std::move(tables), bias_, features.size()};
}

}  // namespace telltale
