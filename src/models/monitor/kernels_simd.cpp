// Compiled once for each vector instruction set.
#include "models/monitor/kernels.h"

#include <algorithm>

// Tiles are arrays of vectors, which those of no fixed size cannot form. NEON serves there.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/monitor/kernels_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

// A tile stays in registers only if the loops over it are unrolled.
#define TELLTALE_UNROLL _Pragma("GCC unroll 12")

HWY_BEFORE_NAMESPACE();
namespace telltale::cnn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kSlack>;
using Vector = hn::Vec<Floats>;
constexpr size_t kStep = hn::MaxLanes(Floats());

HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Vector load(const float* from) { return hn::LoadU(Floats(), from); }
HWY_INLINE void store(Vector values, float* to) { hn::StoreU(values, Floats(), to); }

HWY_INLINE void store_some(Vector values, size_t count, float* to) {
  if (count >= kStep) return store(values, to);
  hn::BlendedStore(values, hn::FirstN(Floats(), count), Floats(), to);
}

template <size_t kRows, size_t kVectors>
HWY_INLINE void multiply_tile(const Product& product, size_t row, size_t column) {
  Vector sums[kRows][kVectors];
  TELLTALE_UNROLL for (size_t i = 0; i < kRows; ++i) {
    TELLTALE_UNROLL for (size_t j = 0; j < kVectors; ++j) sums[i][j] = all(0);
  }
  const float* a = product.a + row * product.a_row_step;
  const float* b = product.b + column;
  for (size_t k = 0; k < product.depth; ++k, a += product.a_depth_step, b += product.columns) {
    Vector right[kVectors];
    TELLTALE_UNROLL for (size_t j = 0; j < kVectors; ++j) right[j] = load(b + j * kStep);
    TELLTALE_UNROLL for (size_t i = 0; i < kRows; ++i) {
      const Vector left = all(a[i * product.a_row_step]);
      TELLTALE_UNROLL for (size_t j = 0; j < kVectors; ++j) {
        sums[i][j] = hn::MulAdd(left, right[j], sums[i][j]);
      }
    }
  }
  TELLTALE_UNROLL for (size_t i = 0; i < kRows; ++i) {
    float* c = product.c + (row + i) * product.c_row_step;
    const float* start = product.start != nullptr ? product.start : c;
    TELLTALE_UNROLL for (size_t j = 0; j < kVectors; ++j) {
      const size_t at = column + j * kStep;
      store_some(hn::Add(sums[i][j], load(start + at)), product.columns - at, c + at);
    }
  }
}

template <size_t kRows, size_t kVectors>
HWY_NOINLINE void multiply_columns(const Product product, size_t column) {
  size_t row = 0;
  for (; row + kRows <= product.rows; row += kRows)
    multiply_tile<kRows, kVectors>(product, row, column);
  for (; row < product.rows; ++row) multiply_tile<1, kVectors>(product, row, column);
}

void multiply(const Product& product) {
  size_t column = 0;
  for (; column + kStep < product.columns; column += 2 * kStep)
    multiply_columns<6, 2>(product, column);
  if (column < product.columns) multiply_columns<8, 1>(product, column);
}

void rectify_and_pool(const float* from, size_t channels, size_t size, size_t stride, size_t count,
                      float* to) {
  for (size_t position = 0; position < count;
       ++position, from += stride * channels, to += channels) {
    for (size_t channel = 0; channel < channels; channel += kStep) {
      Vector most = all(0);
      for (size_t i = 0; i < size; ++i) most = hn::Max(most, load(from + i * channels + channel));
      store(most, to + channel);  // What spills over is the next position's to write.
    }
  }
}

struct Complex {
  Vector real;
  Vector imaginary;
};

HWY_INLINE Complex turned(Complex z, Vector cosine, Vector sine) {
  return {hn::NegMulAdd(z.imaginary, sine, hn::Mul(z.real, cosine)),
          hn::MulAdd(z.real, sine, hn::Mul(z.imaginary, cosine))};
}

template <bool kInverse>
HWY_INLINE void butterfly(Complex& a, Complex& b, const float* turn) {
  if (kInverse) b = turned(b, all(turn[0]), all(turn[1]));
  const Complex difference{hn::Sub(a.real, b.real), hn::Sub(a.imaginary, b.imaginary)};
  a = {hn::Add(a.real, b.real), hn::Add(a.imaginary, b.imaginary)};
  b = kInverse ? difference : turned(difference, all(turn[0]), all(-turn[1]));
}

/// `kStages` stages of radix two in one pass over the rows, the finest of them `gap` rows apart.
template <bool kInverse, size_t kStages>
HWY_NOINLINE void transform_pass(float* rows, size_t length, size_t width, const float* turns,
                                 size_t gap) {
  constexpr size_t kPoints = size_t{1} << kStages;
  const size_t finest_turn = length / gap;
  for (size_t group = 0; group < length; group += kPoints * gap) {
    for (size_t offset = 0; offset < gap; ++offset) {
      for (size_t column = 0; column < width; column += kStep) {
        float* first = rows + (group + offset) * 2 * width + column;
        Complex z[kPoints] = {};  // An implicit constructor would not be compiled for NEON.
        TELLTALE_UNROLL for (size_t i = 0; i < kPoints; ++i) {
          z[i] = {load(first + i * gap * 2 * width), load(first + i * gap * 2 * width + width)};
        }
        TELLTALE_UNROLL for (size_t stage = 0; stage < kStages; ++stage) {
          const size_t apart = size_t{1} << (kInverse ? stage : kStages - 1 - stage);
          TELLTALE_UNROLL for (size_t i = 0; i < kPoints; ++i) {
            if ((i & apart) != 0) continue;
            const size_t turn = (offset + (i % apart) * gap) * (finest_turn / apart);
            butterfly<kInverse>(z[i], z[i + apart], turns + turn);
          }
        }
        TELLTALE_UNROLL for (size_t i = 0; i < kPoints; ++i) {
          store(z[i].real, first + i * gap * 2 * width);
          store(z[i].imaginary, first + i * gap * 2 * width + width);
        }
      }
    }
  }
}

template <bool kInverse>
void transform_passes(float* rows, size_t length, size_t width, const float* turns) {
  for (size_t done = 1; done < length;) {
    const size_t points = length / done >= 8 ? 8 : 2;
    const size_t gap = kInverse ? done : length / done / points;
    (points == 8 ? transform_pass<kInverse, 3> : transform_pass<kInverse, 1>)(rows, length, width,
                                                                              turns, gap);
    done *= points;
  }
}

void transform_columns(float* rows, size_t length, size_t width, const float* turns, bool inverse) {
  (inverse ? transform_passes<true> : transform_passes<false>)(rows, length, width, turns);
}

void add_byte_rows(std::span<const Term> terms, const int8_t* rows, float* sums) {
  constexpr size_t kTile = 8;
  constexpr size_t kAhead = 48;  // The rows come from memory, in no order that it could foresee.
  const hn::Rebind<int8_t, Floats> bytes;
  const hn::RebindToSigned<Floats> words;
  for (size_t column = 0; column < kByteRow; column += kTile * kStep) {
    Vector tile[kTile];
    TELLTALE_UNROLL for (size_t j = 0; j < kTile; ++j) tile[j] = load(sums + column + j * kStep);
    for (size_t i = 0; i < terms.size(); ++i) {
      const int8_t* ahead =
          rows + terms[std::min(i + kAhead, terms.size() - 1)].row * kByteRow + column;
      hwy::Prefetch(ahead);
      hwy::Prefetch(ahead + kTile * kStep - 1);
      const int8_t* row = rows + terms[i].row * kByteRow + column;
      TELLTALE_UNROLL for (size_t j = 0; j < kTile; ++j) {
        const auto weights = hn::PromoteTo(words, hn::LoadU(bytes, row + j * kStep));
        tile[j] = hn::MulAdd(all(terms[i].factor), hn::ConvertTo(Floats(), weights), tile[j]);
      }
    }
    TELLTALE_UNROLL for (size_t j = 0; j < kTile; ++j) store(tile[j], sums + column + j * kStep);
  }
}

}  // namespace
}  // namespace telltale::cnn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale::cnn {

HWY_EXPORT(multiply);
HWY_EXPORT(rectify_and_pool);
HWY_EXPORT(transform_columns);
HWY_EXPORT(add_byte_rows);

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply)(product); }

void rectify_and_pool(const float* from, size_t channels, size_t size, size_t stride, size_t count,
                      float* to) {
  HWY_DYNAMIC_DISPATCH(rectify_and_pool)(from, channels, size, stride, count, to);
}

void transform_columns(float* rows, size_t length, size_t width, const float* turns, bool inverse) {
  HWY_DYNAMIC_DISPATCH(transform_columns)(rows, length, width, turns, inverse);
}

void add_byte_rows(std::span<const Term> terms, const int8_t* rows, float* sums) {
  HWY_DYNAMIC_DISPATCH(add_byte_rows)(terms, rows, sums);
}

}  // namespace telltale::cnn
#endif
