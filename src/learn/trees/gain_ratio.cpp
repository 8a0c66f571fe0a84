#include "learn/trees/gain_ratio.h"

#include <algorithm>
#include <cmath>

namespace telltale {
namespace {

// Each side of a split must weigh a twentieth of the node, within these limits.
constexpr double kLeastSide = 2;
constexpr double kLeastSideOfLargeNode = 25;
/// Class weights and their sums are rounded, which must not rule out a side of just the least.
constexpr double kRounding = 1e-3;
/// Lighter pieces of a row are dropped, or data with many gaps would fill every node.
constexpr float kLightestPiece = 0.01F;

/// The entropy of the split itself, with the missing values as a third branch.
double split_information(const FeatureCut& cut, double weight) {
  return x_log_x(weight) - x_log_x(cut.left_weight) -
         x_log_x(cut.present_weight - cut.left_weight) - x_log_x(weight - cut.present_weight);
}

}  // namespace

std::optional<Split> GainRatio::choose(std::span<const Entry> entries, Sums total) {
  if (total.weight < 2 * kLeastSide - kRounding || total.minority() <= 0) return {};
  const double least = std::clamp(total.weight / 20, kLeastSide, kLeastSideOfLargeNode);
  scan_cuts(bins_, entries, CutMerit::kEntropy, static_cast<float>(least - kRounding), cuts_);

  for (FeatureCut& cut : cuts_) cut.merit -= std::log(std::max(cut.choices, 1.F));
  std::erase_if(cuts_, [](const FeatureCut& cut) { return cut.merit <= kRounding; });
  if (cuts_.empty()) return {};
  double mean_gain = 0;
  for (const FeatureCut& cut : cuts_) mean_gain += double{cut.merit} / cuts_.size();

  Split best;
  double best_ratio = 0;
  for (const FeatureCut& cut : cuts_) {
    if (cut.merit < mean_gain - kRounding * total.weight) continue;
    const double ratio = cut.merit / split_information(cut, total.weight);
    if (ratio <= best_ratio) continue;
    best_ratio = ratio;
    best = {cut.feature, cut.last_left_bin, 1 - cut.left_weight / cut.present_weight};
  }
  return best_ratio > 0 ? std::optional(best) : std::nullopt;
}

std::array<std::vector<Entry>, 2> GainRatio::divide(std::span<const Entry> entries,
                                                    const Split& split) {
  for (auto& side : sides_) side.resize(std::max(side.size(), entries.size()));
  Entry* left = sides_[0].data();
  Entry* right = sides_[1].data();
  const auto add_piece = [](Entry*& side, Entry whole, float share) {
    if (whole.weight * share < kLightestPiece) return;
    *side++ = {whole.row, whole.target * share, whole.weight * share};
  };
  const uint8_t* codes = bins_.row(0) + split.feature;
  const size_t stride = bins_.feature_count();
  const uint8_t last_left_bin = split.last_left_bin;
  for (const Entry entry : entries) {
    const uint8_t bin = codes[entry.row * stride];
    if (bin == Bins::kMissingBin) [[unlikely]] {
      add_piece(left, entry, 1 - split.right_share);
      add_piece(right, entry, split.right_share);
      continue;
    }
    // No predictor could learn the side, so the row is written to both and kept on one.
    *left = *right = entry;
    left += bin <= last_left_bin;
    right += bin > last_left_bin;
  }
  return {std::vector(sides_[0].data(), left), std::vector(sides_[1].data(), right)};
}

double estimated_errors(Sums leaf) {
  constexpr double kConfidence = 0.25;
  constexpr double kDeviations = 0.6744897501960817;  // Of the normal curve, for that confidence.
  const double n = leaf.weight;
  if (n <= 0) return 0;
  const auto limit = [&](double wrong) {
    return wrong + 0.5 >= n ? n : wilson_upper_limit(wrong + 0.5, n, kDeviations);
  };
  const double wrong = leaf.minority();
  if (wrong >= 1) return limit(wrong);
  // The normal curve fails near zero, where the binomial limit is simple.
  return std::lerp(n * (1 - std::pow(kConfidence, 1 / n)), limit(1), wrong);
}

}  // namespace telltale
