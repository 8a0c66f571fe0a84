#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/aligned.h"

// The inner loops of a convolutional network. Activations lie position by position, each with all
// its channels, so a convolution is a product with a matrix whose rows overlap.
namespace telltale::cnn {

/// The kernels work in whole vectors, and so may touch this many floats past the end of an array.
inline constexpr size_t kSlack = 16;

inline AlignedFloats with_slack(size_t count) { return AlignedFloats(count + kSlack); }

/// C = start + A B, where C is `rows` by `columns` and B is `depth` by `columns`.
struct Product {
  size_t rows;
  size_t depth;
  size_t columns;
  const float* a;
  size_t a_row_step;
  size_t a_depth_step;
  const float* b;
  float* c;
  size_t c_row_step;
  /// Where each row starts from: this row, or else its own values, which may overlap other rows.
  const float* start = nullptr;
};

void multiply(const Product& product);

/// The greatest of zero and `size` neighbouring positions, every `stride` positions.
void rectify_and_pool(const float* from, size_t channels, size_t size, size_t stride, size_t count,
                      float* to);

/// A Fourier transform down each column of `length` rows, where a row is `width` real parts and
/// then as many imaginary ones; `width` is a multiple of `kSlack`, and `length` a power of two.
/// `turns` has the cosine and sine of each angle of half a circle. The forward transform leaves its
/// rows in bit-reversed order, and the inverse takes them so, and does not scale.
void transform_columns(float* rows, size_t length, size_t width, const float* turns, bool inverse);

inline constexpr size_t kByteRow = 128;

/// A row of weights in a byte each, and what to multiply it by.
struct Term {
  uint32_t row;
  float factor;
};

/// Adds the terms, of rows that are `kByteRow` long, to as many sums.
void add_byte_rows(std::span<const Term> terms, const int8_t* rows, float* sums);

}  // namespace telltale::cnn
