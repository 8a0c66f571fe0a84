// `scan_cuts`, compiled once for each vector instruction set.
#include "learn/trees/cut_scan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/trees/cut_scan_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// As many features as have histograms that stay in the first-level cache.
constexpr size_t kWidth = 16;
constexpr size_t kPrefetchRows = 16;
using Floats = hn::CappedTag<float, kWidth>;
using Vector = hn::Vec<Floats>;

/// Weights by bin, class and feature.
struct alignas(64) Histograms {
  float cells[Bins::kMissingBin + 1][2][kWidth];
};

HWY_INLINE void fill(const Bins& bins, std::span<const Entry> entries, size_t first, size_t count,
                     Histograms& histograms) {
  const uint8_t* first_row = bins.row(0) + first;
  const size_t stride = bins.feature_count();
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + kPrefetchRows < entries.size()) {
      __builtin_prefetch(first_row + entries[i + kPrefetchRows].row * stride + count - 1);
    }
    const Entry& entry = entries[i];
    const uint8_t* codes = first_row + entry.row * stride;
    const float weight = entry.weight;
    float* cells = histograms.cells[0][entry.target > 0];
#pragma GCC unroll 16
    for (size_t k = 0; k < count; ++k) cells[codes[k] * 2 * kWidth + k] += weight;
  }
}

/// part × log(part / whole), and 0 for an empty part.
HWY_INLINE Vector information(Vector part, Vector whole) {
  const Floats tag;
  const Vector tiny = hn::Set(tag, 1e-12F);
  return hn::Mul(part, hn::Log(tag, hn::Div(hn::Max(part, tiny), hn::Max(whole, tiny))));
}

HWY_INLINE Vector purity(Vector benign, Vector malicious) {
  const Vector both = hn::Add(benign, malicious);
  return hn::Add(information(benign, both), information(malicious, both));
}

/// Scans the features in the lanes from `lane` on, whose cuts are `cuts`.
template <CutMerit kMerit>
HWY_INLINE void scan(const Histograms& histograms, size_t lane, float least_weight,
                     std::span<FeatureCut> cuts) {
  const Floats tag;
  const Vector zero = hn::Zero(tag);
  const Vector one = hn::Set(tag, 1);
  const Vector least = hn::Set(tag, least_weight);
  const auto load = [&](size_t bin, size_t label)
                        HWY_ATTR { return hn::Load(tag, histograms.cells[bin][label] + lane); };

  uint8_t filled_bins[Bins::kMissingBin];
  size_t filled_count = 0;
  Vector benign = zero;
  Vector malicious = zero;
  for (size_t bin = 0; bin < Bins::kMissingBin; ++bin) {
    benign = hn::Add(benign, load(bin, 0));
    malicious = hn::Add(malicious, load(bin, 1));
    filled_bins[filled_count] = bin;
    filled_count += !hn::AllFalse(tag, hn::Gt(hn::Add(load(bin, 0), load(bin, 1)), zero));
  }
  const Vector present = hn::Add(benign, malicious);
  const Vector purity_before = purity(benign, malicious);
  // A rule that is not yet narrowed also covers the rows without a value.
  const Vector sought = hn::Add(malicious, load(Bins::kMissingBin, 1));
  const Vector covered = hn::Add(sought, hn::Add(benign, load(Bins::kMissingBin, 0)));
  const Vector log_precision = hn::Div(information(sought, covered), hn::Max(sought, least));
  const auto foil_gain = [&](Vector kept_malicious, Vector kept) HWY_ATTR {
    return hn::Sub(information(kept_malicious, kept), hn::Mul(kept_malicious, log_precision));
  };

  Vector left_benign = zero, left_malicious = zero, previous_bin = zero, choices = zero;
  Vector best = zero, best_bins = zero, best_left = zero, best_side = zero;
  for (const uint8_t bin : std::span(filled_bins, filled_count)) {
    const Vector left = hn::Add(left_benign, left_malicious);
    const Vector right_benign = hn::Sub(benign, left_benign);
    const Vector right_malicious = hn::Sub(malicious, left_malicious);
    const Vector right = hn::Add(right_benign, right_malicious);
    Vector merit;
    Vector side = zero;
    if constexpr (kMerit == CutMerit::kEntropy) {
      merit = hn::Add(purity(left_benign, left_malicious), purity(right_benign, right_malicious));
      merit = hn::Sub(merit, purity_before);
    } else {
      const Vector of_left = foil_gain(left_malicious, left);
      merit = hn::Max(of_left, foil_gain(right_malicious, right));
      side = hn::IfThenElseZero(hn::Gt(merit, of_left), one);
    }
    const Vector this_bin = hn::Set(tag, bin);
    const auto filled = hn::Gt(hn::Add(load(bin, 0), load(bin, 1)), zero);
    const auto allowed = hn::And(filled, hn::Ge(hn::Min(left, right), least));
    merit = hn::IfThenElseZero(allowed, merit);
    const auto better = hn::Gt(merit, best);
    best = hn::Max(merit, best);
    best_bins = hn::IfThenElse(better, hn::Add(previous_bin, this_bin), best_bins);
    best_left = hn::IfThenElse(better, left, best_left);
    best_side = hn::IfThenElse(better, side, best_side);
    choices = hn::Add(choices, hn::IfThenElseZero(allowed, one));
    previous_bin = hn::IfThenElse(filled, this_bin, previous_bin);
    left_benign = hn::Add(left_benign, load(bin, 0));
    left_malicious = hn::Add(left_malicious, load(bin, 1));
  }

  const auto hand_out = [&](Vector values, auto set) HWY_ATTR {
    alignas(64) float lanes[kWidth];
    hn::Store(values, tag, lanes);
    for (size_t i = 0; i < cuts.size(); ++i) set(cuts[i], lanes[i]);
  };
  hand_out(best, [](FeatureCut& cut, float x) { cut.merit = x; });
  // Midway through the empty bins between the two sides.
  hand_out(best_bins, [](FeatureCut& cut, float x) { cut.last_left_bin = (int(x) - 1) / 2; });
  hand_out(best_side, [](FeatureCut& cut, float x) { cut.keeps_right = x != 0; });
  hand_out(best_left, [](FeatureCut& cut, float x) { cut.left_weight = x; });
  hand_out(present, [](FeatureCut& cut, float x) { cut.present_weight = x; });
  hand_out(choices, [](FeatureCut& cut, float x) { cut.choices = x; });
}

void scan_features(const Bins& bins, std::span<const Entry> entries, CutMerit merit,
                   float least_weight, std::span<FeatureCut> cuts) {
  const size_t lanes = hn::Lanes(Floats());
  for (size_t first = 0; first < cuts.size(); first += kWidth) {
    const size_t count = std::min(kWidth, cuts.size() - first);
    Histograms histograms{};
    // With a constant count, the loop over the features unrolls whole.
    count == kWidth ? fill(bins, entries, first, kWidth, histograms)
                    : fill(bins, entries, first, count, histograms);
    for (size_t lane = 0; lane < count; lane += lanes) {
      const auto some = cuts.subspan(first + lane, std::min(lanes, count - lane));
      merit == CutMerit::kEntropy ? scan<CutMerit::kEntropy>(histograms, lane, least_weight, some)
                                  : scan<CutMerit::kCoverage>(histograms, lane, least_weight, some);
    }
  }
}

}  // namespace
}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale {

HWY_EXPORT(scan_features);

void scan_cuts(const Bins& bins, std::span<const Entry> entries, CutMerit merit, float least_weight,
               std::vector<FeatureCut>& cuts) {
  cuts.resize(bins.feature_count());
  for (uint32_t feature = 0; feature < cuts.size(); ++feature) cuts[feature].feature = feature;
  HWY_DYNAMIC_DISPATCH(scan_features)(bins, entries, merit, least_weight, cuts);
}

}  // namespace telltale
#endif
