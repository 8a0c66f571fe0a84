// The scoring of `KernelMachine`, compiled once for each vector instruction set.
#include "models/kernel_machine.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernel_machine_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
using Stripe = KernelMachine::Stripe;

/// Each lane follows one support vector. `add_term` builds the sum inside its kernel, and `curve`
/// finishes the kernel.
template <typename AddTerm, typename Curve>
HWY_INLINE float weighted_sum(std::span<const Stripe> stripes, std::span<const float> point,
                              AddTerm add_term, Curve curve) {
  const Floats tag;
  const size_t lanes = hn::Lanes(tag);
  Vector total = hn::Zero(tag);
  for (size_t block = 0; block < stripes.size(); block += point.size() + 1) {
    // Four sums at once hide the wait for each multiply-add.
    for (size_t first = 0; first < KernelMachine::kBlock; first += 4 * lanes) {
      const auto load = [&](size_t stripe, size_t part) HWY_ATTR {
        return hn::Load(tag, stripes[block + stripe].values + first + part * lanes);
      };
      Vector a = hn::Zero(tag);
      Vector b = a;
      Vector c = a;
      Vector d = a;
      for (size_t i = 0; i < point.size(); ++i) {
        const Vector x = hn::Set(tag, point[i]);
        a = add_term(x, load(i, 0), a);
        b = add_term(x, load(i, 1), b);
        c = add_term(x, load(i, 2), c);
        d = add_term(x, load(i, 3), d);
      }
      a = hn::MulAdd(curve(a), load(point.size(), 0), hn::Mul(curve(b), load(point.size(), 1)));
      c = hn::MulAdd(curve(c), load(point.size(), 2), hn::Mul(curve(d), load(point.size(), 3)));
      total = hn::Add(total, hn::Add(a, c));
    }
  }
  return hn::GetLane(hn::SumOfLanes(tag, total));
}

float rbf_sum(const SvmKernel& kernel, std::span<const Stripe> stripes,
              std::span<const float> point) {
  // Far vectors count for nothing either way, and subnormal numbers are slow.
  constexpr float kLeastExponent = -60;
  const Floats tag;
  return weighted_sum(
      stripes, point,
      [](Vector x, Vector support, Vector sum) HWY_ATTR {
        const Vector gap = hn::Sub(x, support);
        return hn::MulAdd(gap, gap, sum);
      },
      [&](Vector sum) HWY_ATTR {
        const Vector exponent = hn::Mul(sum, hn::Set(tag, -kernel.gamma));
        return hn::Exp(tag, hn::Max(exponent, hn::Set(tag, kLeastExponent)));
      });
}

float polynomial_sum(const SvmKernel& kernel, std::span<const Stripe> stripes,
                     std::span<const float> point) {
  const Floats tag;
  return weighted_sum(
      stripes, point,
      [](Vector x, Vector support, Vector sum) HWY_ATTR { return hn::MulAdd(x, support, sum); },
      [&](Vector sum) HWY_ATTR {
        const Vector base = hn::MulAdd(sum, hn::Set(tag, kernel.gamma), hn::Set(tag, 1));
        Vector power = base;
        for (int i = 1; i < kernel.degree; ++i) power = hn::Mul(power, base);
        return power;
      });
}

}  // namespace
}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale {

HWY_EXPORT(rbf_sum);
HWY_EXPORT(polynomial_sum);

float KernelMachine::margin(std::span<const float> row) const {
  thread_local std::vector<float> point;
  point.resize(feature_count());
  for (size_t i = 0; i < point.size(); ++i) point[i] = standard_.clipped(row, i);
  return bias_ + (kernel_.shape == SvmKernel::Shape::kRbf
                      ? HWY_DYNAMIC_DISPATCH(rbf_sum)(kernel_, stripes_, point)
                      : HWY_DYNAMIC_DISPATCH(polynomial_sum)(kernel_, stripes_, point));
}

}  // namespace telltale
#endif
