// The passes over a spectrum, compiled once for each vector instruction set.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "features/spectra/stft.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/spectra/stft_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace telltale::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using OneFloat = hn::CappedTag<float, 1>;

template <typename Tag>
HWY_INLINE size_t multiply_from(size_t i, const float* a, const float* b, size_t count, float* to) {
  const Tag tag;
  for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag))
    hn::StoreU(hn::Mul(hn::LoadU(tag, a + i), hn::LoadU(tag, b + i)), tag, to + i);
  return i;
}

void multiply_each(const float* a, const float* b, size_t count, float* to) {
  multiply_from<OneFloat>(multiply_from<Floats>(0, a, b, count, to), a, b, count, to);
}

void add_magnitudes(const float* pairs, size_t count, float* sums) {
  const Floats tag;
  size_t i = 0;
  for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
    hn::Vec<Floats> real;
    hn::Vec<Floats> imaginary;
    hn::LoadInterleaved2(tag, pairs + 2 * i, real, imaginary);
    const auto power = hn::MulAdd(real, real, hn::Mul(imaginary, imaginary));
    hn::StoreU(hn::Add(hn::LoadU(tag, sums + i), hn::Sqrt(power)), tag, sums + i);
  }
  for (; i < count; ++i) sums[i] += std::hypot(pairs[2 * i], pairs[2 * i + 1]);
}

template <typename Tag>
HWY_INLINE size_t decibels_from(size_t i, const float* powers, size_t count, float* to) {
  const Tag tag;
  for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
    const auto held =
        hn::Clamp(hn::LoadU(tag, powers + i), hn::Set(tag, 1e-2F), hn::Set(tag, 1e10F));
    hn::StoreU(hn::Mul(hn::Log10(tag, held), hn::Set(tag, 10.0F)), tag, to + i);
  }
  return i;
}

void write_decibels(const float* powers, size_t count, float* to) {
  decibels_from<OneFloat>(decibels_from<Floats>(0, powers, count, to), powers, count, to);
}

size_t find_peak(const float* values, size_t count) {
  const Floats tag;
  size_t peak = 0;
  for (size_t begin = 0; begin < count; begin += hn::Lanes(tag)) {
    const size_t end = std::min(count, begin + hn::Lanes(tag));
    if (end - begin == hn::Lanes(tag) &&
        hn::AllFalse(tag, hn::Gt(hn::LoadU(tag, values + begin), hn::Set(tag, values[peak])))) {
      continue;
    }
    for (size_t i = begin; i < end; ++i) peak = values[i] > values[peak] ? i : peak;
  }
  return peak;
}

}  // namespace
}  // namespace telltale::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale {

HWY_EXPORT(multiply_each);
HWY_EXPORT(add_magnitudes);
HWY_EXPORT(write_decibels);
HWY_EXPORT(find_peak);

Stft::Stft(const StftShape& shape)
    : shape_(shape), fourier_(shape.window), taper_(2 * shape.window), magnitudes_(shape.window) {
  for (size_t i = 0; i < shape.window; ++i) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(shape.window);
    const double weight = shape.tapered ? (1 - std::cos(angle)) / 2 : 1;
    taper_[2 * i] = taper_[2 * i + 1] =
        static_cast<float>(weight / static_cast<double>(shape.averages));
  }
}

std::span<const float> Stft::operator()(std::span<const Iq> samples) {
  std::ranges::fill(magnitudes_, 0);
  for (size_t i = 0; i < shape_.averages; ++i) {
    const auto* parts = reinterpret_cast<const float*>(samples.data() + i * shape_.step);
    HWY_DYNAMIC_DISPATCH(multiply_each)(parts, taper_.data(), taper_.size(), fourier_.input());
    HWY_DYNAMIC_DISPATCH(add_magnitudes)(fourier_.run(), shape_.window, magnitudes_.data());
  }
  return magnitudes_;
}

void to_decibels(std::span<const float> powers, float* decibels) {
  HWY_DYNAMIC_DISPATCH(write_decibels)(powers.data(), powers.size(), decibels);
}

size_t peak_of(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(find_peak)(values.data(), values.size());
}

}  // namespace telltale
#endif
