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
std::vector<float> edges_of(std::vector<float> values) {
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

/// A binary search without branches: the values come in no order that a predictor could learn.
uint8_t bin_of(const PaddedEdges& edges, float value) {
  size_t bin = 0;
#pragma GCC unroll 8
  for (size_t step = 128; step > 0; step /= 2) bin += (edges[bin + step - 1] < value) * step;
  return std::isnan(value) ? Bins::kMissingBin : bin;
}

}  // namespace

Bins::Bins(const Matrix& rows) : codes_(rows.rows() * rows.columns()) {
  std::vector<size_t> drawn(std::min(rows.rows(), kRowsForEdges));
  Random random(0);
  for (size_t i = 0; i < drawn.size(); ++i) {
    drawn[i] = drawn.size() == rows.rows() ? i : random.below(rows.rows());
  }

  std::vector<PaddedEdges> padded(rows.columns());
  for (size_t feature = 0; feature < rows.columns(); ++feature) {
    std::vector<float> values;
    for (const size_t row : drawn) {
      if (const float x = rows.row(row)[feature]; !std::isnan(x)) values.push_back(x);
    }
    edges_.push_back(edges_of(std::move(values)));
    padded[feature].fill(std::numeric_limits<float>::infinity());
    std::ranges::copy(edges_.back(), padded[feature].begin());
  }

  uint8_t* code = codes_.data();
  for (size_t row = 0; row < rows.rows(); ++row) {
    const std::span<const float> values = rows.row(row);
    for (size_t i = 0; i < values.size(); ++i) *code++ = bin_of(padded[i], values[i]);
  }
}

}  // namespace telltale
