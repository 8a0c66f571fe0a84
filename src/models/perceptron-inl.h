// The vector arithmetic that scoring and training a `Perceptron` share. It is included once for
// each instruction set, hence Highway's guard.
#if defined(TELLTALE_PERCEPTRON_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TELLTALE_PERCEPTRON_INL_H
#undef TELLTALE_PERCEPTRON_INL_H
#else
#define TELLTALE_PERCEPTRON_INL_H
#endif

#include <hwy/highway.h>

#include "models/perceptron.h"

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
using Stripe = Perceptron::Stripe;

/// Within 1e-6, and twice as fast as with Highway's exponential.
HWY_INLINE Vector sigmoids(Vector x) {
  constexpr float kSaturated = 30;
  constexpr float kMinusLog2E = -1.44269504F;
  constexpr float kRounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the lowest bits.
  constexpr int kMantissaBits = 23;
  const Floats tag;
  const hn::RebindToSigned<Floats> integers;
  x = hn::Min(hn::Max(x, hn::Set(tag, -kSaturated)), hn::Set(tag, kSaturated));
  const Vector rounded = hn::MulAdd(x, hn::Set(tag, kMinusLog2E), hn::Set(tag, kRounder));
  const Vector fraction =
      hn::MulAdd(x, hn::Set(tag, kMinusLog2E), hn::Sub(hn::Set(tag, kRounder), rounded));
  // The minimax polynomial for two to the power of a fraction within ±0.5.
  Vector power = hn::MulAdd(hn::Set(tag, 0.00957010F), fraction, hn::Set(tag, 0.05591786F));
  power = hn::MulAdd(power, fraction, hn::Set(tag, 0.24024745F));
  power = hn::MulAdd(power, fraction, hn::Set(tag, 0.69312181F));
  power = hn::MulAdd(power, fraction, hn::Set(tag, 0.99999926F));
  const auto exponent = hn::ShiftLeft<kMantissaBits>(hn::BitCast(integers, rounded));
  const Vector exponential = hn::BitCast(tag, hn::Add(hn::BitCast(integers, power), exponent));
  return hn::Div(hn::Set(tag, 1), hn::Add(exponential, hn::Set(tag, 1)));
}

/// For each r below `kRows`, adds up `factor(r, i)` × stripe i onto the stripe `start`, and hands
/// the sum to `take(r, first lane, vector)`. Several rows at once hide the wait for each addition.
template <size_t kRows, typename Factor, typename Take>
HWY_INLINE void combine_stripes(std::span<const Stripe> stripes, const Stripe& start, Factor factor,
                                Take take) {
  const Floats tag;
  const size_t lanes = hn::Lanes(tag);
  for (size_t first = 0; first < Perceptron::kBlock; first += 2 * lanes) {
    // Named one by one, since some processors' vectors cannot be put in arrays.
    Vector low0 = hn::Load(tag, start.values + first);
    Vector high0 = hn::Load(tag, start.values + first + lanes);
    Vector low1 = low0, low2 = low0, low3 = low0;
    Vector high1 = high0, high2 = high0, high3 = high0;
    const auto each_row = [&](auto visit) HWY_ATTR __attribute__((always_inline)) {
      static_assert(kRows == 1 || kRows == 4);
      visit(0, low0, high0);
      if constexpr (kRows == 4) {
        visit(1, low1, high1);
        visit(2, low2, high2);
        visit(3, low3, high3);
      }
    };
    for (size_t i = 0; i < stripes.size(); ++i) {
      const Vector low_part = hn::Load(tag, stripes[i].values + first);
      const Vector high_part = hn::Load(tag, stripes[i].values + first + lanes);
      each_row([&](size_t row, Vector & low, Vector & high) HWY_ATTR
               __attribute__((always_inline)) {
                 const Vector x = hn::Set(tag, factor(row, i));
                 low = hn::MulAdd(x, low_part, low);
                 high = hn::MulAdd(x, high_part, high);
               });
    }
    each_row([&](size_t row, Vector & low, Vector & high) HWY_ATTR __attribute__((always_inline)) {
      take(row, first, low);
      take(row, first + lanes, high);
    });
  }
}

}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
