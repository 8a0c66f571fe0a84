#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "learn/trees/bins.h"
#include "learn/trees/splitter.h"

namespace telltale {

/// For each feature and bin, the rows in it (`weight`) and the malicious ones (`target`).
using BinCounts = std::array<Sums, Bins::kMissingBin + 1>;

inline std::vector<BinCounts> count_classes(const Bins& bins, std::span<const uint8_t> labels) {
  constexpr size_t kFeaturesInCache = 8;
  std::vector<BinCounts> counts(bins.feature_count());
  for (size_t first = 0; first < counts.size(); first += kFeaturesInCache) {
    const size_t end = std::min(first + kFeaturesInCache, counts.size());
    for (size_t row = 0; row < labels.size(); ++row) {
      const Sums one{static_cast<double>(labels[row]), 1};
      for (size_t feature = first; feature < end; ++feature) {
        Sums& cell = counts[feature][bins.row(row)[feature]];
        cell = cell + one;
      }
    }
  }
  return counts;
}

}  // namespace telltale
