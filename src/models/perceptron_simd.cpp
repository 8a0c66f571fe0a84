// The scoring of `Perceptron`, compiled once for each vector instruction set.
#include "models/perceptron.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/perceptron_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "models/perceptron-inl.h"
#include "models/standardiser-inl.h"

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {
namespace {

/// Rows go through each stage together, so that no stage waits for the one before it.
constexpr size_t kRowsInStage = 16;

/// Adds what one block of units gives each of `count` points, a multiple of `kRows`, to `out`.
template <size_t kRows>
HWY_INLINE void add_block(std::span<const Stripe> block, const float* points, size_t count,
                          float* out) {
  const Floats tag;
  const size_t features = block.size() - 2;
  Stripe sums[kRowsInStage];
  for (size_t first = 0; first < count; first += kRows) {
    const float* some = points + first * features;
    combine_stripes<kRows>(
        block.first(features), block[features],
        [&](size_t row, size_t i) { return some[row * features + i]; },
        [&](size_t row, size_t lane, Vector sum)
            HWY_ATTR { hn::Store(sum, tag, sums[first + row].values + lane); });
  }
  for (size_t row = 0; row < count; ++row) {
    Vector total = hn::Zero(tag);
#pragma GCC unroll 2
    for (size_t lane = 0; lane < Perceptron::kBlock; lane += hn::Lanes(tag)) {
      total = hn::MulAdd(sigmoids(hn::Load(tag, sums[row].values + lane)),
                         hn::Load(tag, block.back().values + lane), total);
    }
    hn::Store(total, tag, sums[row].values);
  }
  for (size_t row = 0; row < count; ++row) {
    out[row] += hn::GetLane(hn::SumOfLanes(tag, hn::Load(tag, sums[row].values)));
  }
}

void perceptron_margins(const Perceptron& form, std::span<const Stripe> stripes, const float* rows,
                        std::span<float> out) {
  const size_t features = form.feature_count();
  thread_local std::vector<float> scratch;
  scratch.resize(kRowsInStage * features);
  float* points = scratch.data();
  for (size_t first = 0; first < out.size();) {
    const size_t count = out.size() - first >= kRowsInStage ? kRowsInStage : 1;
    clip_rows(form.standard(), rows + first * features, count, points);
    std::fill_n(&out[first], count, form.bias());
    for (size_t start = 0; start < stripes.size(); start += features + 2) {
      const auto block = stripes.subspan(start, features + 2);
      count == 1 ? add_block<1>(block, points, 1, &out[first])
                 : add_block<4>(block, points, kRowsInStage, &out[first]);
    }
    first += count;
  }
}

}  // namespace
}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale {

HWY_EXPORT(perceptron_margins);

float Perceptron::margin(std::span<const float> row) const {
  float margin = 0;
  HWY_DYNAMIC_DISPATCH(perceptron_margins)(*this, stripes_, row.data(), {&margin, 1});
  return margin;
}

void Perceptron::margins(const Matrix& rows, std::span<float> out) const {
  HWY_DYNAMIC_DISPATCH(perceptron_margins)(*this, stripes_, rows.row(0).data(), out);
}

}  // namespace telltale
#endif
