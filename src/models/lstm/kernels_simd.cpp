// The LSTM's inner loops, compiled once for each vector instruction set.
#include "models/lstm/kernels.h"

// Tiles are arrays of vectors, which those of no fixed size cannot form. NEON serves there.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/lstm/kernels_simd.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include "models/standardiser-inl.h"

// A tile stays in registers only if the loops over it are unrolled.
#define TELLTALE_UNROLL _Pragma("GCC unroll 4")

HWY_BEFORE_NAMESPACE();
namespace telltale::lstm::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kLanes>;
using Vector = hn::Vec<Floats>;
constexpr size_t kStep = hn::MaxLanes(Floats());

HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Vector load(const float* from) { return hn::Load(Floats(), from); }
HWY_INLINE void store(Vector values, float* to) { hn::Store(values, Floats(), to); }

/// 1 + a x + b x² + c x³ + d x⁴ by Estrin's scheme, whose chain is shorter than Horner's.
HWY_INLINE Vector quartic(Vector x, float a, float b, float c, float d) {
  const Vector square = hn::Mul(x, x);
  const Vector high = hn::MulAdd(square, all(d), hn::MulAdd(x, all(c), all(b)));
  return hn::MulAdd(square, high, hn::MulAdd(x, all(a), all(1)));
}

/// A minimax ratio of polynomials, off by less than the rounding of floats. Each step waits for two
/// of these in a row, and a way through `exp` takes longer.
HWY_INLINE Vector tanh(Vector x) {
  constexpr float kSaturated = 8.3F;
  x = hn::Min(hn::Max(x, all(-kSaturated)), all(kSaturated));
  const Vector square = hn::Mul(x, x);
  return hn::Div(
      hn::Mul(x, quartic(square, 0.134251228F, 3.5482826e-3F, 2.14940169e-5F, 1.46283484e-8F)),
      quartic(square, 0.467584484F, 2.60765715e-2F, 3.37250531e-4F, 8.28693291e-7F));
}
HWY_INLINE Vector sigmoid(Vector x) {
  return hn::MulAdd(tanh(hn::Mul(x, all(0.5))), all(0.5), all(0.5));
}
HWY_INLINE Vector tanh_slope(Vector value) { return hn::NegMulAdd(value, value, all(1)); }
HWY_INLINE Vector sigmoid_slope(Vector value) { return hn::NegMulAdd(value, value, value); }

/// Four lanes on every target, so that the order of the sum is the same.
HWY_INLINE float dot(const float* left, const float* right, size_t count) {
  const hn::CappedTag<float, 4> tag;
  auto sum = hn::Zero(tag);
  for (size_t i = 0; i < count; i += hn::Lanes(tag)) {
    sum = hn::MulAdd(hn::Load(tag, left + i), hn::Load(tag, right + i), sum);
  }
  return hn::GetLane(hn::SumOfLanes(tag, sum));
}

void standardise_rows(const Standardiser& standard, const float* rows, size_t count, float* out) {
  telltale::HWY_NAMESPACE::clip_rows(standard, rows, count, out);
}

template <size_t kRows, size_t kVectors>
HWY_INLINE void multiply_tile(const Product& product, size_t row, size_t column) {
  Vector sums[kRows][kVectors];
  TELLTALE_UNROLL for (size_t r = 0; r < kRows; ++r) {
    TELLTALE_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      const size_t offset = (row + r) * product.start_row_stride + column + v * kStep;
      sums[r][v] = product.start == nullptr ? all(0) : load(product.start + offset);
    }
  }
  const float* left = product.left + row * product.left_row_stride;
  const float* right = product.right + column;
  for (size_t k = 0; k < product.inner; ++k) {
    TELLTALE_UNROLL for (size_t r = 0; r < kRows; ++r) {
      const Vector factor = all(left[r * product.left_row_stride]);
      TELLTALE_UNROLL for (size_t v = 0; v < kVectors; ++v) {
        sums[r][v] = hn::MulAdd(factor, load(right + v * kStep), sums[r][v]);
      }
    }
    left += product.left_inner_stride;
    right += product.columns;
  }
  TELLTALE_UNROLL for (size_t r = 0; r < kRows; ++r) {
    TELLTALE_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      store(sums[r][v], product.out + (row + r) * product.columns + column + v * kStep);
    }
  }
}

/// Takes as many strips of `kVectors` as fit, and leaves the rest to narrower ones.
template <size_t kVectors>
void multiply_from(const Product product, size_t column) {
  constexpr size_t kRows = 4;
  for (; column + kVectors * kStep <= product.columns; column += kVectors * kStep) {
    size_t row = 0;
    for (; row + kRows <= product.rows; row += kRows) {
      multiply_tile<kRows, kVectors>(product, row, column);
    }
    for (; row < product.rows; ++row) multiply_tile<1, kVectors>(product, row, column);
  }
  if constexpr (kVectors > 1) multiply_from<kVectors / 2>(product, column);
}

/// Only AVX-512 has the registers for sixteen sums.
void multiply_all(const Product& product) { multiply_from<kStep == 16 ? 4 : 2>(product, 0); }

/// One step of `kVectors` vectors of units. Their four gates never leave the registers.
template <size_t kVectors>
HWY_INLINE void advance(const float* recurrent, size_t step, size_t first_unit, Tape& tape) {
  const size_t units = tape.units;
  float* gates = &tape.gates[step * kGates * units + first_unit];
  const float* before = &tape.hidden[step * units];
  Vector sums[kGates][kVectors];
  TELLTALE_UNROLL for (size_t gate = 0; gate < kGates; ++gate) {
    TELLTALE_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      sums[gate][v] = load(gates + gate * units + v * kStep);
    }
  }
  recurrent += first_unit;
  for (size_t k = 0; k < units; ++k, recurrent += kGates * units) {
    const Vector factor = all(before[k]);
    TELLTALE_UNROLL for (size_t gate = 0; gate < kGates; ++gate) {
      TELLTALE_UNROLL for (size_t v = 0; v < kVectors; ++v) {
        sums[gate][v] =
            hn::MulAdd(factor, load(recurrent + gate * units + v * kStep), sums[gate][v]);
      }
    }
  }
  TELLTALE_UNROLL for (size_t v = 0; v < kVectors; ++v) {
    const size_t at = step * units + first_unit + v * kStep;
    const Vector input = sigmoid(sums[0][v]);
    const Vector forget = sigmoid(sums[1][v]);
    const Vector candidate = tanh(sums[2][v]);
    const Vector output = sigmoid(sums[3][v]);
    const Vector cell = hn::MulAdd(forget, load(&tape.cells[at]), hn::Mul(input, candidate));
    const Vector squashed = tanh(cell);
    store(hn::Mul(output, squashed), &tape.hidden[at + units]);
    store(cell, &tape.cells[at + units]);
    store(squashed, &tape.squashed[at]);
    store(input, gates + v * kStep);
    store(forget, gates + units + v * kStep);
    store(candidate, gates + 2 * units + v * kStep);
    store(output, gates + 3 * units + v * kStep);
  }
}

void recur_chunk(const Weights& weights, Tape& tape) {
  const size_t units = tape.units;
  const float* recurrent = weights.recurrent().data();
  const float* heads = weights.heads().data();
  for (size_t step = 0; step < tape.chunk.steps; ++step) {
    size_t unit = 0;
    for (; unit + 2 * kStep <= units; unit += 2 * kStep) advance<2>(recurrent, step, unit, tape);
    if (unit < units) advance<1>(recurrent, step, unit, tape);
    for (size_t head = 0; head < kHeads; ++head) {
      tape.heads[step][head] = dot(&tape.hidden[(step + 1) * units], heads + head * units, units);
    }
  }
}

/// Adds what the gates of a step hand back to `kVectors` vectors of the hidden state before it. A
/// sum for each gate hides the wait for each multiply-add.
template <size_t kVectors>
HWY_INLINE void hand_back(const float* gate_slopes, const float* transposed, size_t units,
                          float* slopes) {
  Vector sums[kGates][kVectors];
  TELLTALE_UNROLL for (size_t gate = 0; gate < kGates; ++gate) {
    TELLTALE_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      sums[gate][v] = gate == 0 ? load(slopes + v * kStep) : all(0);
    }
  }
  for (size_t k = 0; k < units; ++k) {
    TELLTALE_UNROLL for (size_t gate = 0; gate < kGates; ++gate) {
      const size_t row = gate * units + k;
      TELLTALE_UNROLL for (size_t v = 0; v < kVectors; ++v) {
        sums[gate][v] = hn::MulAdd(all(gate_slopes[row]),
                                   load(transposed + row * units + v * kStep), sums[gate][v]);
      }
    }
  }
  TELLTALE_UNROLL for (size_t v = 0; v < kVectors; ++v) {
    store(hn::Add(hn::Add(sums[0][v], sums[1][v]), hn::Add(sums[2][v], sums[3][v])),
          slopes + v * kStep);
  }
}

void unwind_chunk(const float* transposed, float* hidden_slopes, Tape& tape) {
  const size_t units = tape.units;
  for (size_t step = tape.chunk.steps; step-- > 0;) {
    float* gates = &tape.gates[step * kGates * units];
    for (size_t unit = 0; unit < units; unit += kStep) {
      const size_t at = step * units + unit;
      const Vector input = load(gates + unit);
      const Vector forget = load(gates + units + unit);
      const Vector candidate = load(gates + 2 * units + unit);
      const Vector output = load(gates + 3 * units + unit);
      const Vector squashed = load(&tape.squashed[at]);
      const Vector hidden = load(hidden_slopes + at);
      const Vector later = step + 1 == tape.chunk.steps ? all(0) : load(hidden_slopes + at + units);
      const Vector cell = hn::MulAdd(hidden, hn::Mul(output, tanh_slope(squashed)), later);
      // The place is free now, and takes the slope by the cell of the step before.
      store(hn::Mul(cell, forget), hidden_slopes + at);
      store(hn::Mul(cell, hn::Mul(candidate, sigmoid_slope(input))), gates + unit);
      store(hn::Mul(cell, hn::Mul(load(&tape.cells[at]), sigmoid_slope(forget))),
            gates + units + unit);
      store(hn::Mul(cell, hn::Mul(input, tanh_slope(candidate))), gates + 2 * units + unit);
      store(hn::Mul(hidden, hn::Mul(squashed, sigmoid_slope(output))), gates + 3 * units + unit);
    }
    if (step == 0) break;
    float* before = hidden_slopes + (step - 1) * units;
    size_t unit = 0;
    for (; unit + 2 * kStep <= units; unit += 2 * kStep) {
      hand_back<2>(gates, transposed + unit, units, before + unit);
    }
    if (unit < units) hand_back<1>(gates, transposed + unit, units, before + unit);
  }
}

float penalise_chunk(const Tape& tape, float weight, float* hidden_slopes) {
  // Rounds off the distance at zero, where it has no slope.
  constexpr float kRounding = 1e-4F;
  const size_t units = tape.units;
  thread_local AlignedFloats buffer;
  buffer.resize(units);
  float* jump = buffer.data();
  float total = 0;
  for (size_t step = std::max<size_t>(tape.chunk.lead, 1); step < tape.chunk.steps; ++step) {
    const float* before = &tape.hidden[step * units];
    for (size_t i = 0; i < units; i += kStep) {
      store(hn::Sub(load(before + units + i), load(before + i)), jump + i);
    }
    const float distance = std::sqrt(dot(jump, jump, units) + kRounding);
    total += distance;
    const Vector slope = all(weight / distance);
    for (size_t i = 0; i < units; i += kStep) {
      float* slopes = hidden_slopes + step * units + i;
      store(hn::MulAdd(slope, load(jump + i), load(slopes)), slopes);
      store(hn::NegMulAdd(slope, load(jump + i), load(slopes - units)), slopes - units);
    }
  }
  return weight * total;
}

}  // namespace
}  // namespace telltale::lstm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace telltale::lstm {

HWY_EXPORT(standardise_rows);
HWY_EXPORT(multiply_all);
HWY_EXPORT(recur_chunk);
HWY_EXPORT(unwind_chunk);
HWY_EXPORT(penalise_chunk);

void standardise(const Standardiser& standard, const float* rows, size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(standardise_rows)(standard, rows, count, out);
}

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply_all)(product); }

void recur(const Weights& weights, Tape& tape) { HWY_DYNAMIC_DISPATCH(recur_chunk)(weights, tape); }

void unwind(const float* recurrent_transposed, float* hidden_slopes, Tape& tape) {
  HWY_DYNAMIC_DISPATCH(unwind_chunk)(recurrent_transposed, hidden_slopes, tape);
}

float penalise_jumps(const Tape& tape, float weight, float* hidden_slopes) {
  return HWY_DYNAMIC_DISPATCH(penalise_chunk)(tape, weight, hidden_slopes);
}

}  // namespace telltale::lstm
#endif
