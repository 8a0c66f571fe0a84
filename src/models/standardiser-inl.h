// `Standardiser` in vectors. It is included once for each instruction set, hence Highway's guard.
#if defined(TELLTALE_STANDARDISER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TELLTALE_STANDARDISER_INL_H
#undef TELLTALE_STANDARDISER_INL_H
#else
#define TELLTALE_STANDARDISER_INL_H
#endif

#include <hwy/highway.h>

#include "models/standardiser.h"

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// `Standardiser::clipped` of each value of consecutive rows, in the widest vectors that a row
/// fills.
template <size_t kMostLanes = 16>
HWY_INLINE void clip_rows(const Standardiser& standard, const float* rows, size_t count,
                          float* out) {
  const hn::CappedTag<float, kMostLanes> tag;
  const size_t features = standard.scales.size();
  if constexpr (kMostLanes > 1) {
    if (features < hn::Lanes(tag)) return clip_rows<kMostLanes / 4>(standard, rows, count, out);
  }
  const float* centers = standard.centers.data();
  const float* scales = standard.scales.data();
  const auto clip = hn::Set(tag, Standardiser::kClip);
  for (size_t row = 0; row < count; ++row, rows += features, out += features) {
    for (size_t next = 0; next < features; next += hn::Lanes(tag)) {
      const size_t i = std::min(next, features - hn::Lanes(tag));  // The last vector may overlap.
      const auto x = hn::Mul(hn::Sub(hn::LoadU(tag, rows + i), hn::LoadU(tag, centers + i)),
                             hn::LoadU(tag, scales + i));
      const auto clipped = hn::Min(hn::Max(x, hn::Neg(clip)), clip);
      hn::StoreU(hn::IfThenZeroElse(hn::IsNaN(x), clipped), tag, out + i);
    }
  }
}

}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
