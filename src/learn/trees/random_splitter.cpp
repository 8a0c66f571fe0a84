#include "learn/trees/random_splitter.h"

#include <numeric>

#include "models/tree.h"

namespace telltale {
namespace {

/// With only one, the same features would always meet.
constexpr size_t kFewestStrips = 3;
constexpr size_t kSharesInPool = 4'096;

}  // namespace

Strips::Strips(const Matrix& rows, size_t features_per_node, uint64_t seed)
    : per_node_(std::max((features_per_node + kWidest - 1) / kWidest,
                         std::clamp<size_t>(features_per_node, 1, kFewestStrips))),
      width_((features_per_node + per_node_ - 1) / per_node_),
      values_(rows.columns() + kWidest - 1, rows.rows()),
      feature_at_(rows.columns()),
      place_of_(rows.columns()),
      shares_(kSharesInPool + kWidest) {
  if (count() == 0) return;
  Random random(seed, UINT64_MAX);  // The trees have the first streams.
  for (float& share : shares_) share = static_cast<float>(random.uniform());
  std::iota(feature_at_.begin(), feature_at_.end(), 0);
  random.shuffle(feature_at_);
  for (uint32_t place = 0; place < count(); ++place) place_of_[feature_at_[place]] = place;
  for (size_t i = 0; i + 1 < kWidest; ++i) feature_at_.push_back(feature_at_[i]);

  for (size_t row = 0; row < rows.rows(); ++row) {
    std::ranges::transform(feature_at_, values_.row(row).begin(), [&](uint32_t feature) {
      const float value = rows.row(row)[feature];
      has_gaps_ |= std::isnan(value);
      return value;
    });
  }
}

const float* Strips::draw_shares(Random& random) const {
  return &shares_[random.below(kSharesInPool)];
}

void RandomSplitter::sides(std::span<const Entry> entries, const Cut& cut, uint8_t* out) const {
  const float* values = &strips_.values().row(0)[strips_.place_of(cut.feature)];
  const size_t stride = strips_.values().columns();
  const TreeNode node{.threshold = cut.threshold, .missing_goes_right = cut.missing_goes_right};
  for (const Entry& entry : entries) *out++ = node.goes_right(values[entry.row * stride]);
}

}  // namespace telltale
