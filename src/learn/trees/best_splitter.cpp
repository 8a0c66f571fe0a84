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

void BestSplitter::fill(std::span<const Entry> entries, std::span<const uint32_t> features) {
  const bool is_large = entries.size() >= kLargeNode;
  Histogram* histograms = histograms_.data();
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + kPrefetchRows < entries.size()) {
      __builtin_prefetch(bins_.row(entries[i + kPrefetchRows].row));
    }
    const Entry entry = entries[i];
    const uint8_t* codes = bins_.row(entry.row);
#pragma GCC unroll 4
    for (size_t k = 0; k < features.size(); ++k) {
      Cell& cell = histograms[k].cells[codes[features[k]]];
      cell = {cell.target + entry.target, cell.weight + entry.weight};
    }
    for (size_t k = 0; !is_large && k < features.size(); ++k) {
      const uint8_t bin = codes[features[k]];
      histograms[k].touched[bin / 64] |= uint64_t{1} << (bin % 64);
    }
  }
  for (size_t k = 0; is_large && k < features.size(); ++k) histograms[k].touched.fill(~uint64_t{0});
}

void BestSplitter::drain(Histogram& histogram, uint32_t feature, Cut& best) const {
  const Cell missing = std::exchange(histogram.cells[Bins::kMissingBin], {});
  std::array<uint8_t, 256> bins;
  std::array<float, 256> targets;
  std::array<float, 256> weights;
  size_t count = 0;
  Sums present;
  for (size_t word = 0; word < histogram.touched.size(); ++word) {
    for (uint64_t bits = std::exchange(histogram.touched[word], 0); bits != 0; bits &= bits - 1) {
      bins[count] = word * 64 + std::countr_zero(bits);
      const Cell cell = std::exchange(histogram.cells[bins[count]], {});
      targets[count] = cell.target;
      weights[count] = cell.weight;
      present = present + Sums{cell.target, cell.weight};
      count += cell.weight > 0;
    }
  }

  Sums left;
  for (size_t i = 0; i + 1 < count; ++i) {
    left = left + Sums{targets[i], weights[i]};
    // The best cut never lies inside a stretch of one class (Fayyad and Irani), and logs are dear.
    const float pair = targets[i] + targets[i + 1];
    if (criterion_.entropy && (pair == 0 || pair == weights[i] + weights[i + 1])) continue;
    const Cut cut = criterion_.rate(left, present - left, {missing.target, missing.weight});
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
  const bool missing_goes_right = cut.missing_goes_right;
  for (const Entry& entry : entries) {
    const uint8_t bin = codes[entry.row * stride];
    *out++ = bin == Bins::kMissingBin ? missing_goes_right : bin > last_left;
  }
}

}  // namespace telltale
