#pragma once

#include <cstdint>
#include <vector>

#include "base/matrix.h"

namespace telltale {

/// Feature values reduced to a byte each, in bins that hold about equally many rows.
class Bins {
 public:
  static constexpr uint8_t kMissingBin = 255;

  explicit Bins(const Matrix& rows);

  size_t feature_count() const { return edges_.size(); }
  const uint8_t* row(size_t index) const { return &codes_[index * feature_count()]; }
  /// Bin b holds the values above edge b − 1, up to and with edge b.
  const std::vector<float>& edges(size_t feature) const { return edges_[feature]; }

 private:
  std::vector<std::vector<float>> edges_;
  std::vector<uint8_t> codes_;
};

}  // namespace telltale
