#pragma once

#include <array>
#include <vector>

#include "learn/trees/bins.h"
#include "learn/trees/splitter.h"

namespace telltale {

/// Tries every threshold between bins, from histograms of a node's rows.
class BestSplitter final : public Splitter {
 public:
  BestSplitter(const Bins& bins, Criterion criterion) : bins_(bins), criterion_(criterion) {}

  size_t feature_count() const override { return bins_.feature_count(); }
  Cut find(std::span<const Entry> entries, Sums total, std::span<const uint32_t> features,
           Random& random) override;
  void sides(std::span<const Entry> entries, const Cut& cut, uint8_t* out) const override;

 private:
  /// As many histograms as stay in the first-level cache.
  static constexpr size_t kFeaturesAtOnce = 16;

  /// A bin's target and weight, which one instruction adds to.
  using Cell = float __attribute__((vector_size(8)));
  /// Empty between uses. Most nodes are small, so only the bins that they touch are visited.
  struct Histogram {
    std::array<Cell, 256> cells{};
    std::array<uint64_t, 4> touched{};
  };

  /// Compiled for each number of features up to `kCount`, so that the loop over them unrolls.
  template <size_t kCount>
  void add_rows(std::span<const Entry> entries, std::span<const uint32_t> features);
  void fill(std::span<const Entry> entries, std::span<const uint32_t> features);
  /// Replaces `best`, whose gain is still a merit, if the feature does better.
  void drain(Histogram& histogram, uint32_t feature, Cut& best) const;

  const Bins& bins_;
  Criterion criterion_;
  std::vector<Histogram> histograms_{kFeaturesAtOnce};
};

}  // namespace telltale
