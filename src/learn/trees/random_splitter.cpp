#include "learn/trees/random_splitter.h"

#include "models/tree.h"

namespace telltale {
namespace {

/// Multiplies rather than branches, since the test is as good as random.
template <typename Test>
Sums sum_where(std::span<const Entry> entries, const float* values, Test test) {
  Sums sums;
  for (const Entry& entry : entries) {
    const auto chosen = static_cast<float>(static_cast<int>(test(values[entry.row])));
    sums = sums + Sums{chosen * entry.target, chosen * entry.weight};
  }
  return sums;
}

}  // namespace

Cut RandomSplitter::find(std::span<const Entry> entries, Sums total,
                         std::span<const uint32_t> features, Random& random) {
  Cut best{.gain = -HUGE_VAL};
  for (const uint32_t feature : features) {
    const float* values = columns_.row(feature).data();
    float lowest = HUGE_VALF;
    float highest = -HUGE_VALF;
    bool any_missing = false;
    for (const Entry& entry : entries) {
      const float x = values[entry.row];
      lowest = std::min(lowest, x);  // In this order of arguments, a NaN is passed over.
      highest = std::max(highest, x);
      any_missing |= std::isnan(x);
    }
    if (!(lowest < highest)) continue;

    float threshold = lowest + static_cast<float>(random.uniform()) * (highest - lowest);
    if (threshold >= highest) threshold = lowest;
    const Sums right = sum_where(entries, values, [&](float x) { return x > threshold; });
    const Sums missing =
        any_missing ? sum_where(entries, values, [](float x) { return std::isnan(x); }) : Sums{};
    const Cut cut = criterion_.rate(total - right - missing, right, missing);
    if (cut.gain > best.gain) best = {cut.gain, feature, threshold, cut.missing_goes_right};
  }
  best.gain -= criterion_.merit(total);
  return best;
}

void RandomSplitter::sides(std::span<const Entry> entries, const Cut& cut, uint8_t* out) const {
  const float* values = columns_.row(cut.feature).data();
  const TreeNode node{.threshold = cut.threshold, .missing_goes_right = cut.missing_goes_right};
  for (const Entry& entry : entries) *out++ = node.goes_right(values[entry.row]);
}

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.rows(), matrix.columns());
  for (size_t row = 0; row < matrix.rows(); ++row) {
    for (size_t i = 0; i < matrix.columns(); ++i) result.row(i)[row] = matrix.row(row)[i];
  }
  return result;
}

}  // namespace telltale
