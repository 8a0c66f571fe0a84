#include "learn/trees/bins.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/random.h"

namespace telltale {
namespace {

constexpr size_t kMaxBins = Bins::kMissingBin;
constexpr size_t kRowsForEdges = 32'768;
constexpr size_t kColumnsInCacheLine = 16;
constexpr size_t kRowsInSearch = 8;

/// Highway 1.0 misplaces floats that lie very close together, so it gets integers of the same
/// order.
void sort_values(std::vector<float>& values) {
  const auto flip_negative = [](int32_t bits) { return bits ^ (bits >> 31 & INT32_MAX); };
  std::vector<int32_t> keys(values.size());
  std::ranges::transform(values, keys.begin(),
                         [&](float value) { return flip_negative(std::bit_cast<int32_t>(value)); });
  thread_local const hwy::Sorter sort;
  sort(keys.data(), keys.size(), hwy::SortAscending());
  std::ranges::transform(keys, values.begin(),
                         [&](int32_t key) { return std::bit_cast<float>(flip_negative(key)); });
}

/// Edges lie midway between neighbouring values, and a value that fills a bin gets its own.
std::vector<float> edges_of(std::span<const float> column) {
  std::vector<float> values(column.begin(), column.end());
  std::erase_if(values, [](float value) { return std::isnan(value); });
  sort_values(values);
  size_t distinct_left = !values.empty();
  for (size_t i = 1; i < values.size(); ++i) distinct_left += values[i - 1] < values[i];

  std::vector<float> edges;
  size_t bin_start = 0;
  for (size_t i = 1; i < values.size() && edges.size() + 1 < kMaxBins; ++i) {
    if (values[i - 1] == values[i]) continue;
    const size_t bins_left = kMaxBins - edges.size();
    if (--distinct_left >= bins_left && (i - bin_start) * bins_left < values.size() - bin_start) {
      continue;
    }
    const float middle = values[i - 1] / 2 + values[i] / 2;
    edges.push_back(middle < values[i] ? middle : values[i - 1]);
    bin_start = i;
  }
  return edges;
}

using PaddedEdges = std::array<float, 256>;

/// A row for each of the next few columns, with its values in the drawn rows.
Matrix draw_columns(const Matrix& rows, std::span<const size_t> drawn, size_t first) {
  Matrix columns(drawn.size(), std::min(kColumnsInCacheLine, rows.columns() - first));
  for (size_t i = 0; i < drawn.size(); ++i) {
    for (size_t k = 0; k < columns.rows(); ++k) columns.row(k)[i] = rows.row(drawn[i])[first + k];
  }
  return columns;
}

/// Binary searches for the next few rows, side by side so that none waits for another. They have
/// no branches: the values come in no order that a predictor could learn.
void find_bins(const PaddedEdges& edges, const Matrix& rows, size_t first, size_t feature,
               uint8_t* codes) {
  const auto row_at = [&](size_t i) { return std::min(first + i, rows.rows() - 1); };
  std::array<float, kRowsInSearch> values;
  std::array<size_t, kRowsInSearch> bins{};
  for (size_t i = 0; i < kRowsInSearch; ++i) values[i] = rows.row(row_at(i))[feature];
#pragma GCC unroll 8
  for (size_t step = 128; step > 0; step /= 2) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kRowsInSearch; ++i)
      bins[i] += (edges[bins[i] + step - 1] < values[i]) * step;
  }
  for (size_t i = 0; i < kRowsInSearch; ++i) {
    const size_t code = std::isnan(values[i]) ? Bins::kMissingBin : bins[i];
    codes[row_at(i) * rows.columns() + feature] = code;
  }
}

}  // namespace

Bins::Bins(const Matrix& rows) : codes_(rows.rows() * rows.columns()) {
  std::vector<size_t> drawn(std::min(rows.rows(), kRowsForEdges));
  Random random(0);
  for (size_t i = 0; i < drawn.size(); ++i) {
    drawn[i] = drawn.size() == rows.rows() ? i : random.below(rows.rows());
  }

  std::vector<PaddedEdges> padded(rows.columns());
  for (size_t first = 0; first < rows.columns(); first += kColumnsInCacheLine) {
    const Matrix columns = draw_columns(rows, drawn, first);
    for (size_t i = 0; i < columns.rows(); ++i) {
      edges_.push_back(edges_of(columns.row(i)));
      padded[first + i].fill(std::numeric_limits<float>::infinity());
      std::ranges::copy(edges_.back(), padded[first + i].begin());
    }
  }

  for (size_t first = 0; first < rows.rows(); first += kRowsInSearch) {
    for (size_t feature = 0; feature < rows.columns(); ++feature)
      find_bins(padded[feature], rows, first, feature, codes_.data());
  }
}

}  // namespace telltale
