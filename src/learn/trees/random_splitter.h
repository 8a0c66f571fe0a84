#pragma once

#include <vector>

#include "base/matrix.h"
#include "learn/trees/splitter.h"

namespace telltale {

/// Draws one threshold for each feature, evenly over its range in the node (Geurts, Ernst and
/// Wehenkel, "Extremely randomized trees").
class RandomSplitter final : public Splitter {
 public:
  /// `columns` has a row for each feature.
  RandomSplitter(const Matrix& columns, Criterion criterion)
      : columns_(columns), criterion_(criterion) {}

  size_t feature_count() const override { return columns_.rows(); }
  Cut find(std::span<const Entry> entries, Sums total, std::span<const uint32_t> features,
           Random& random) override;
  void sides(std::span<const Entry> entries, const Cut& cut, uint8_t* out) const override;

 private:
  const Matrix& columns_;
  Criterion criterion_;
};

Matrix transposed(const Matrix& matrix);

}  // namespace telltale
