// The scoring of `Linear`, compiled once for each vector instruction set.
#include <cmath>

#include "models/linear.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/linear_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

float linear_margin(const Linear& form, const float* row) {
  const hn::ScalableTag<float> tag;
  const float* weights = form.weights().data();
  const float* centers = form.centers().data();
  const size_t count = form.feature_count();
  auto sums = hn::Zero(tag);
  size_t i = 0;
  for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
    const auto offsets = hn::Sub(hn::LoadU(tag, row + i), hn::LoadU(tag, centers + i));
    sums = hn::MulAdd(hn::IfThenZeroElse(hn::IsNaN(offsets), offsets), hn::LoadU(tag, weights + i),
                      sums);
  }
  float sum = form.bias();
  for (; i < count; ++i) sum += std::isnan(row[i]) ? 0 : weights[i] * (row[i] - centers[i]);
  return sum + hn::GetLane(hn::SumOfLanes(tag, sums));
}

}  // namespace
}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale {

HWY_EXPORT(linear_margin);

float Linear::margin(std::span<const float> row) const {
  return HWY_DYNAMIC_DISPATCH(linear_margin)(*this, row.data());
}

}  // namespace telltale
#endif
