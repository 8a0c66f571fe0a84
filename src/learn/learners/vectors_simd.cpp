// The functions of vectors.h, compiled once for each vector instruction set.
#include "learn/learners/vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learn/learners/vectors_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "models/perceptron-inl.h"

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {
namespace {

using In = std::span<const float>;
using Out = std::span<float>;

/// Calls `step(load, store)` for each vector's worth of `count` numbers. The two take a span, and
/// reach that part of it; past its end, `load` gives zeros.
template <typename Step>
HWY_INLINE void each_vector(size_t count, Step step) {
  const Floats tag;
  size_t at = 0;
  for (; at + hn::Lanes(tag) <= count; at += hn::Lanes(tag)) {
    step([&](In from) HWY_ATTR { return hn::LoadU(tag, from.data() + at); },
         [&](Vector values, Out to) HWY_ATTR { hn::StoreU(values, tag, to.data() + at); });
  }
  if (at == count) return;
  step(
      [&](In from) HWY_ATTR {
#if HWY_MEM_OPS_MIGHT_FAULT
        alignas(64) float lanes[16] = {};
        std::copy(from.begin() + at, from.end(), lanes);
        return hn::Load(tag, lanes);
#else
        return hn::MaskedLoad(hn::FirstN(tag, count - at), tag, from.data() + at);
#endif
      },
      [&](Vector values, Out to) HWY_ATTR {
#if HWY_MEM_OPS_MIGHT_FAULT
        alignas(64) float lanes[16];
        hn::Store(values, tag, lanes);
        std::copy_n(lanes, count - at, to.begin() + at);
#else
        hn::BlendedStore(values, hn::FirstN(tag, count - at), tag, to.data() + at);
#endif
      });
}

HWY_INLINE float total(Vector sums) { return hn::GetLane(hn::SumOfLanes(Floats(), sums)); }

HWY_FLATTEN float dot_of(In a, In b) {
  Vector sum = hn::Zero(Floats());
  each_vector(a.size(),
              [&](auto load, auto) HWY_ATTR { sum = hn::Add(sum, hn::Mul(load(a), load(b))); });
  return total(sum);
}

HWY_FLATTEN void add_scaled_to(Out to, float scale, In from) {
  each_vector(to.size(), [&](auto load, auto store) HWY_ATTR {
    store(hn::MulAdd(hn::Set(Floats(), scale), load(from), load(to)), to);
  });
}

HWY_FLATTEN LineSums line_sums_of(In x, In w, In wz) {
  Vector wx = hn::Zero(Floats());
  Vector wxx = wx;
  Vector wxz = wx;
  each_vector(x.size(), [&](auto load, auto) HWY_ATTR {
    const Vector values = load(x);
    const Vector weighted = hn::Mul(load(w), values);
    wx = hn::Add(wx, weighted);
    wxx = hn::Add(wxx, hn::Mul(weighted, values));
    wxz = hn::Add(wxz, hn::Mul(load(wz), values));
  });
  return {total(wx), total(wxx), total(wxz)};
}

HWY_FLATTEN void working_response_of(In log_odds, In signs, In weights, float most_z, Out w,
                                     Out wz) {
  const Floats tag;
  each_vector(signs.size(), [&](auto load, auto store) HWY_ATTR {
    const Vector wrong = sigmoids(hn::Neg(hn::Mul(load(signs), load(log_odds))));
    const Vector right = hn::Sub(hn::Set(tag, 1), wrong);
    const Vector pull = hn::Mul(load(weights), wrong);
    store(hn::Mul(pull, hn::Max(right, hn::Set(tag, 1 / most_z))), w);
    store(hn::Mul(pull, load(signs)), wz);
  });
}

HWY_FLATTEN float wrong_weight_of(In margins, In signs, In weights) {
  const Vector zero = hn::Zero(Floats());
  Vector sum = zero;
  each_vector(signs.size(), [&](auto load, auto) HWY_ATTR {
    const auto right = hn::Gt(hn::Mul(load(margins), load(signs)), zero);
    sum = hn::Add(sum, hn::IfThenZeroElse(right, load(weights)));
  });
  return total(sum);
}

}  // namespace
}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale {

HWY_EXPORT(dot_of);
HWY_EXPORT(add_scaled_to);
HWY_EXPORT(line_sums_of);
HWY_EXPORT(working_response_of);
HWY_EXPORT(wrong_weight_of);

float dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot_of)(a, b);
}

void add_scaled(std::span<float> to, float scale, std::span<const float> from) {
  HWY_DYNAMIC_DISPATCH(add_scaled_to)(to, scale, from);
}

LineSums line_sums(std::span<const float> x, std::span<const float> w, std::span<const float> wz) {
  return HWY_DYNAMIC_DISPATCH(line_sums_of)(x, w, wz);
}

void working_response(std::span<const float> log_odds, std::span<const float> signs,
                      std::span<const float> weights, float most_z, std::span<float> w,
                      std::span<float> wz) {
  HWY_DYNAMIC_DISPATCH(working_response_of)(log_odds, signs, weights, most_z, w, wz);
}

float wrong_weight(std::span<const float> margins, std::span<const float> signs,
                   std::span<const float> weights) {
  return HWY_DYNAMIC_DISPATCH(wrong_weight_of)(margins, signs, weights);
}

}  // namespace telltale
#endif
