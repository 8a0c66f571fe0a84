// `RandomSplitter::find`, compiled once for each vector instruction set. Each lane follows one
// feature and adds the rows in order, so every set gives the same bits.
#include "learn/trees/random_splitter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/trees/random_splitter_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, Strips::kWidest>;
using Vector = hn::Vec<Floats>;

/// Some features of a node's rows.
struct Lanes {
  std::span<const Entry> entries;
  const float* first_row;
  size_t stride;

  HWY_INLINE Vector of(const Entry& entry) const {
    return hn::LoadU(Floats(), first_row + entry.row * stride);
  }
};

/// Missing where a feature has one value or none.
template <bool kHasGaps>
HWY_INLINE Vector draw_thresholds(const Lanes& lanes, const float* shares) {
  const Floats tag;
  Vector lowest = hn::Set(tag, HUGE_VALF);
  Vector highest = hn::Neg(lowest);
  for (const Entry& entry : lanes.entries) {
    const Vector x = lanes.of(entry);
    // What Min and Max make of a NaN differs between processors.
    lowest = kHasGaps ? hn::IfThenElse(hn::Lt(x, lowest), x, lowest) : hn::Min(x, lowest);
    highest = kHasGaps ? hn::IfThenElse(hn::Gt(x, highest), x, highest) : hn::Max(x, highest);
  }
  const Vector drawn = hn::Add(lowest, hn::Mul(hn::LoadU(tag, shares), hn::Sub(highest, lowest)));
  return hn::IfThenElse(hn::Lt(lowest, highest),
                        hn::IfThenElse(hn::Lt(drawn, highest), drawn, lowest), hn::Set(tag, NAN));
}

/// Replaces `best` if one of the `count` features from `place` on does better.
template <bool kHasGaps>
HWY_INLINE void try_lanes(const Strips& strips, const Criterion& criterion,
                          std::span<const Entry> entries, size_t place, size_t count,
                          const float* shares, Cut& best) {
  const Floats tag;
  const Lanes lanes{entries, &strips.values().row(0)[place], strips.values().columns()};
  const Vector threshold = draw_thresholds<kHasGaps>(lanes, shares);

  // Each side has its own sums: in floats, the whole less the heavy side would be mostly noise.
  const Vector zero = hn::Zero(tag);
  Vector left_target = zero, right_target = zero, missing_target = zero;
  Vector left_weight = zero, right_weight = zero, missing_weight = zero;
  for (const Entry& entry : entries) {
    const Vector x = lanes.of(entry);
    const auto add = [&](auto chosen, Vector& target, Vector& weight) HWY_ATTR {
      target = hn::Add(target, hn::IfThenElseZero(chosen, hn::Set(tag, entry.target)));
      weight = hn::Add(weight, hn::IfThenElseZero(chosen, hn::Set(tag, entry.weight)));
    };
    add(hn::Le(x, threshold), left_target, left_weight);
    add(hn::Gt(x, threshold), right_target, right_weight);
    if constexpr (kHasGaps) add(hn::IsNaN(x), missing_target, missing_weight);
  }

  const auto merit = [&](Vector target, Vector weight) HWY_ATTR {
    return hn::Div(hn::Mul(target, target), hn::Add(weight, hn::Set(tag, criterion.ridge)));
  };
  const auto merit_of_split = [&](Vector target, Vector weight, Vector other_target,
                                  Vector other_weight) HWY_ATTR {
    return hn::IfThenElse(
        hn::Ge(hn::Min(weight, other_weight), hn::Set(tag, criterion.least_leaf_weight)),
        hn::Add(merit(target, weight), merit(other_target, other_weight)),
        hn::Set(tag, -HUGE_VALF));
  };
  Vector gain = merit_of_split(hn::Add(left_target, missing_target),
                               hn::Add(left_weight, missing_weight), right_target, right_weight);
  // Where the node has no missing values, those that come later follow the heavier side.
  Vector lean_right = hn::Sub(right_weight, left_weight);
  if constexpr (kHasGaps) {
    const Vector to_right =
        merit_of_split(left_target, left_weight, hn::Add(right_target, missing_target),
                       hn::Add(right_weight, missing_weight));
    lean_right = hn::IfThenElse(hn::Gt(missing_weight, zero), hn::Sub(to_right, gain), lean_right);
    gain = hn::Max(gain, to_right);
  }
  if (hn::AllFalse(tag, hn::Gt(gain, hn::Set(tag, best.gain)))) return;

  alignas(64) float gains[Strips::kWidest], thresholds[Strips::kWidest], leans[Strips::kWidest];
  hn::Store(gain, tag, gains);
  hn::Store(threshold, tag, thresholds);
  hn::Store(lean_right, tag, leans);
  for (size_t i = 0; i < count; ++i) {
    if (gains[i] > best.gain)
      best = {gains[i], strips.feature_at(place + i), thresholds[i], leans[i] > 0};
  }
}

Cut try_strips(const Strips& strips, const Criterion& criterion, std::span<const Entry> entries,
               std::span<const uint32_t> starts, Random& random) {
  const size_t lanes = hn::Lanes(Floats());
  Cut best{.gain = -HUGE_VAL};
  for (const uint32_t start : starts) {
    const float* shares = strips.draw_shares(random);
    for (size_t i = 0; i < strips.width(); i += lanes) {
      const size_t count = std::min(lanes, strips.width() - i);
      strips.has_gaps()
          ? try_lanes<true>(strips, criterion, entries, start + i, count, shares + i, best)
          : try_lanes<false>(strips, criterion, entries, start + i, count, shares + i, best);
    }
  }
  return best;
}

}  // namespace
}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale {

HWY_EXPORT(try_strips);

Cut RandomSplitter::find(std::span<const Entry> entries, Sums total,
                         std::span<const uint32_t> features, Random& random) {
  Cut best = HWY_DYNAMIC_DISPATCH(try_strips)(strips_, criterion_, entries, features, random);
  best.gain -= criterion_.merit(total);
  return best;
}

}  // namespace telltale
#endif
