#pragma once

#include <vector>

#include "base/matrix.h"
#include "learn/trees/splitter.h"

namespace telltale {

/// Feature vectors with their columns in a random order. A few neighbouring columns, a strip, are
/// then as good as a random draw of features, and one vector instruction serves them all.
class Strips {
 public:
  static constexpr size_t kWidest = 16;

  /// A node is to try about `features_per_node` features.
  Strips(const Matrix& rows, size_t features_per_node, uint64_t seed);

  /// One strip starts at each place, and the last ones wrap round.
  size_t count() const { return place_of_.size(); }
  size_t width() const { return width_; }
  size_t per_node() const { return per_node_; }
  bool has_gaps() const { return has_gaps_; }

  /// `kWidest` values can be read from each of the `count()` places in a row.
  const Matrix& values() const { return values_; }
  uint32_t feature_at(size_t place) const { return feature_at_[place]; }
  size_t place_of(uint32_t feature) const { return place_of_[feature]; }
  /// `kWidest` numbers from 0 up to 1. They come from a pool, since random bits are dear.
  const float* draw_shares(Random& random) const;

 private:
  size_t per_node_;
  size_t width_;
  bool has_gaps_ = false;
  Matrix values_;
  std::vector<uint32_t> feature_at_;
  std::vector<uint32_t> place_of_;
  std::vector<float> shares_;
};

/// Draws one threshold for each feature, evenly over its range in the node (Geurts, Ernst and
/// Wehenkel, "Extremely randomized trees"). What it calls features, for the grower to draw, are
/// strips. Of the criterion, it heeds the ridge and the least weight.
class RandomSplitter final : public Splitter {
 public:
  RandomSplitter(const Strips& strips, Criterion criterion)
      : strips_(strips), criterion_(criterion) {}

  size_t feature_count() const override { return strips_.count(); }
  Cut find(std::span<const Entry> entries, Sums total, std::span<const uint32_t> features,
           Random& random) override;
  void sides(std::span<const Entry> entries, const Cut& cut, uint8_t* out) const override;

 private:
  const Strips& strips_;
  Criterion criterion_;
};

}  // namespace telltale
