#include "models/monitor/fourier_convolution.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace telltale::cnn {
namespace {

/// So many pairs of blocks share each pass over the kernels.
constexpr size_t kPairsAtOnce = 18;

size_t whole_vectors(size_t count) { return (count + kSlack - 1) / kSlack * kSlack; }

/// Not a power of two, or the same row of every pair would fall in one set of the cache.
size_t pair_size(size_t length, size_t width) { return length * 2 * width + kSlack; }

/// Copies whole vectors, and so spills over what is written next.
void copy_row(const float* from, size_t count, float* to) {
  for (size_t i = 0; i < count; i += kSlack)
    __builtin_memcpy(to + i, from + i, kSlack * sizeof(float));
}

}  // namespace

bool FourierConvolution::pays_for(const Layer& layer) {
  return layer.channels >= 8 && layer.kernel >= 12 && layer.positions() >= 32 * layer.kernel;
}

FourierConvolution::FourierConvolution(const Layer& layer, const float* weights)
    : layer_(layer),
      length_(std::bit_ceil(3 * layer.kernel)),
      step_(length_ - layer.kernel + 1),
      in_width_(whole_vectors(layer.channels)),
      out_width_(whole_vectors(layer.filters)),
      biases_(with_slack(4 * out_width_)),
      in_(with_slack(kPairsAtOnce * pair_size(length_, in_width_))),
      out_(with_slack(kPairsAtOnce * pair_size(length_, out_width_))) {
  for (size_t i = 0; i < length_ / 2; ++i) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(length_);
    turns_.insert(turns_.end(),
                  {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
  }
  transform_kernels(weights + layer.first_weight);
  for (const size_t part : {size_t{0}, out_width_})
    std::copy_n(weights + layer.first_bias(), layer.filters, &biases_[part]);
}

void FourierConvolution::transform_kernels(const float* weights) {
  const size_t row = 2 * out_width_;
  kernels_ = with_slack(length_ * 2 * layer_.channels * row);
  for (size_t channel = 0; channel < layer_.channels; ++channel) {
    AlignedFloats taps = with_slack(length_ * row);
    for (size_t tap = 0; tap < layer_.kernel; ++tap) {
      // Backwards, as a network's convolution is a correlation.
      const float* from = weights + (tap * layer_.channels + channel) * layer_.filters;
      for (size_t i = 0; i < layer_.filters; ++i)
        taps[(length_ - tap) % length_ * row + i] = from[i] / static_cast<float>(length_);
    }
    transform_columns(taps.data(), length_, out_width_, turns_.data(), false);
    for (size_t frequency = 0; frequency < length_; ++frequency) {
      const float* real = &taps[frequency * row];
      const float* imaginary = real + out_width_;
      float* of_real = &kernels_[(2 * frequency * layer_.channels + channel) * row];
      float* of_imaginary = of_real + layer_.channels * row;
      std::copy_n(real, row, of_real);
      std::transform(imaginary, imaginary + out_width_, of_imaginary, std::negate());
      std::copy_n(real, out_width_, of_imaginary + out_width_);
    }
  }
}

void FourierConvolution::load_pair(const float* input, size_t first, float* rows) const {
  for (size_t row = 0; row < 2 * length_; ++row) {
    const size_t position = first + row / 2 + row % 2 * step_;
    if (position < layer_.length) {
      copy_row(input + position * layer_.channels, layer_.channels, rows + row * in_width_);
    } else {
      std::fill_n(rows + row * in_width_, in_width_, 0);
    }
  }
}

void FourierConvolution::store_pair(const float* rows, size_t first, float* sums) const {
  const size_t count = std::min(2 * step_, layer_.positions() - first);
  for (size_t i = 0; i < count; ++i) {
    const size_t row = i < step_ ? 2 * i : 2 * (i - step_) + 1;
    copy_row(rows + row * out_width_, layer_.filters, sums + (first + i) * layer_.filters);
  }
}

void FourierConvolution::operator()(const float* input, float* sums) {
  const size_t in_size = pair_size(length_, in_width_);
  const size_t out_size = pair_size(length_, out_width_);
  const size_t row = 2 * out_width_;
  for (size_t first = 0; first < layer_.positions(); first += kPairsAtOnce * 2 * step_) {
    const size_t pairs = std::min(kPairsAtOnce, (layer_.positions() - first - 1) / (2 * step_) + 1);
    for (size_t pair = 0; pair < pairs; ++pair) {
      float* rows = &in_[pair * in_size];
      load_pair(input, first + pair * 2 * step_, rows);
      transform_columns(rows, length_, in_width_, turns_.data(), false);
      // The imaginary parts move up to the real ones, so that one product takes both.
      for (float* at = rows; at < rows + length_ * 2 * in_width_; at += 2 * in_width_)
        std::copy_n(at + in_width_, layer_.channels, at + layer_.channels);
    }
    for (size_t frequency = 0; frequency < length_; ++frequency) {
      multiply({pairs, 2 * layer_.channels, row, &in_[frequency * 2 * in_width_], in_size, 1,
                &kernels_[frequency * 2 * layer_.channels * row], &out_[frequency * row], out_size,
                &biases_[frequency == 0 ? 0 : row]});
    }
    for (size_t pair = 0; pair < pairs; ++pair) {
      transform_columns(&out_[pair * out_size], length_, out_width_, turns_.data(), true);
      store_pair(&out_[pair * out_size], first + pair * 2 * step_, sums);
    }
  }
}

}  // namespace telltale::cnn
