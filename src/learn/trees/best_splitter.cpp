#include "learn/trees/best_splitter.h"

#include <bit>
#include <utility>

namespace telltale {
namespace {

constexpr size_t kPrefetchRows = 16;
/// From this size on, a node touches most bins, and noting which ones is wasted.
constexpr size_t kLargeNode = 512;

}  // namespace

Cut BestSplitter::find(std::span<const Entry> entries, Sums total,
                       std::span<const uint32_t> features, Random& /*random*/) {
  Cut best{.gain = -HUGE_VAL};
  for (size_t first = 0; first < features.size(); first += kFeaturesAtOnce) {
    const auto some = features.subspan(first, std::min(kFeaturesAtOnce, features.size() - first));
    fill(entries, some);
    for (size_t i = 0; i < some.size(); ++i) drain(histograms_[i], some[i], best);
  }
  best.gain -= criterion_.merit(total);
  return best;
}

template <size_t kCount>
void BestSplitter::add_rows(std::span<const Entry> entries, std::span<const uint32_t> features) {
  if constexpr (kCount > 1) {
    if (features.size() < kCount) return add_rows<kCount - 1>(entries, features);
  }
  std::array<uint32_t, kCount> columns;
  std::ranges::copy(features, columns.begin());
  Histogram* histograms = histograms_.data();
  const uint8_t* first_row = bins_.row(0);
  const size_t stride = bins_.feature_count();
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + kPrefetchRows < entries.size()) {
      __builtin_prefetch(first_row + entries[i + kPrefetchRows].row * stride);
    }
    const Cell added{entries[i].target, entries[i].weight};
    const uint8_t* codes = first_row + entries[i].row * stride;
#pragma GCC unroll 16
    for (size_t k = 0; k < kCount; ++k) histograms[k].cells[codes[columns[k]]] += added;
  }
}

void BestSplitter::fill(std::span<const Entry> entries, std::span<const uint32_t> features) {
  add_rows<kFeaturesAtOnce>(entries, features);
  for (size_t k = 0; k < features.size(); ++k) {
    std::array<uint64_t, 4>& touched = histograms_[k].touched;
    if (entries.size() >= kLargeNode) {
      touched.fill(~uint64_t{0});
      continue;
    }
    const uint8_t* codes = bins_.row(0) + features[k];
    const size_t stride = bins_.feature_count();
    for (const Entry& entry : entries) {
      const uint8_t bin = codes[entry.row * stride];
      touched[bin / 64] |= uint64_t{1} << (bin % 64);
    }
  }
}

void BestSplitter::drain(Histogram& histogram, uint32_t feature, Cut& best) const {
  const Cell missing = std::exchange(histogram.cells[Bins::kMissingBin], Cell{});
  std::array<uint8_t, 256> bins;
  std::array<float, 256> targets;
  std::array<float, 256> weights;
  size_t count = 0;
  Sums present;
  for (size_t word = 0; word < histogram.touched.size(); ++word) {
    for (uint64_t bits = std::exchange(histogram.touched[word], 0); bits != 0; bits &= bits - 1) {
      bins[count] = word * 64 + std::countr_zero(bits);
      const Cell cell = std::exchange(histogram.cells[bins[count]], Cell{});
      targets[count] = cell[0];
      weights[count] = cell[1];
      present = present + Sums{targets[count], weights[count]};
      count += weights[count] > 0;
    }
  }

  Sums left;
  for (size_t i = 0; i + 1 < count; ++i) {
    left = left + Sums{targets[i], weights[i]};
    // The best cut never lies inside a stretch of one class (Fayyad and Irani), and logs are dear.
    const float pair = targets[i] + targets[i + 1];
    if (criterion_.entropy && (pair == 0 || pair == weights[i] + weights[i + 1])) continue;
    const Cut cut = criterion_.rate(left, present - left, {missing[0], missing[1]});
    if (cut.gain > best.gain) {
      const float middle = bins_.edges(feature)[(bins[i] + bins[i + 1] - 1) / 2];
      best = {cut.gain, feature, middle, cut.missing_goes_right};
    }
  }
}

void BestSplitter::sides(std::span<const Entry> entries, const Cut& cut, uint8_t* out) const {
  const std::vector<float>& edges = bins_.edges(cut.feature);
  const auto last_left = std::ranges::lower_bound(edges, cut.threshold) - edges.begin();
  const uint8_t* codes = bins_.row(0) + cut.feature;
  const size_t stride = bins_.feature_count();
  // The missing bin is the last, and adding one wraps it round to the first.
  const uint8_t shift = cut.missing_goes_right ? 0 : 1;
  for (const Entry& entry : entries) {
    *out++ = static_cast<uint8_t>(codes[entry.row * stride] + shift) > last_left + shift;
  }
}

}  // namespace telltale
