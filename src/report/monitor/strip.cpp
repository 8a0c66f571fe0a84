#include "report/monitor/strip.h"

namespace telltale {
namespace {

constexpr size_t kMostColumns = 1200;

void merge(Strip::Column& column, double end_s, std::span<const float> means, size_t count) {
  column.end_s = end_s;
  column.count += count;
  const float share = static_cast<float>(count) / static_cast<float>(column.count);
  for (size_t i = 0; i < means.size(); ++i) column.means[i] += (means[i] - column.means[i]) * share;
}

}  // namespace

void Strip::add(double begin_s, double end_s, std::span<const float> values) {
  if (!columns_.empty() && columns_.back().count < per_column_)
    return merge(columns_.back(), end_s, values, 1);
  if (columns_.size() == kMostColumns) {
    for (size_t i = 0; i < kMostColumns / 2; ++i) {
      const Column& second = columns_[2 * i + 1];
      merge(columns_[2 * i], second.end_s, second.means, second.count);
      if (i > 0) columns_[i] = std::move(columns_[2 * i]);
    }
    columns_.resize(kMostColumns / 2);
    per_column_ *= 2;
  }
  columns_.push_back({begin_s, end_s, {values.begin(), values.end()}, 1});
}

}  // namespace telltale
