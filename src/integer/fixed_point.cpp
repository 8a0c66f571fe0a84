#include "integer/fixed_point.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/statistics.h"

namespace telltale::integer {
namespace {

/// Past this, a sigmoid and a decay are flat to 23 bits.
constexpr int64_t kFlatFrom = 16;

/// How many low bits of the argument lie within one piece.
int piece_bits(int bits, Range span, double (*function)(double)) {
  for (int within = bits;; --within) {
    const double step = std::ldexp(1, within - bits);
    double worst = 0;
    for (int64_t piece = 0; piece < (span.high - span.low) << (bits - within); ++piece) {
      const double x = static_cast<double>(span.low) + static_cast<double>(piece) * step;
      worst = std::max(worst,
                       std::abs((function(x) + function(x + step)) / 2 - function(x + step / 2)));
    }
    if (within == 0 || worst <= std::ldexp(1, -bits)) return within;
  }
}

}  // namespace

int64_t fixed(double value, int bits) {
  const double scaled = std::ldexp(value, bits);
  if (!(std::abs(scaled) < std::ldexp(1, Range::kMostBits - 1))) {
    throw Error("a number of the model does not fit in 64-bit integers",
                "train it with --for export");
  }
  return std::llround(scaled);
}

Value product(const Value& a, const Value& b, int bits) {
  if (a.range().bits() < b.range().bits()) return product(b, a, bits);
  const int excess = std::min(bits, a.range().bits() + b.range().bits() + 1 - Range::kMostBits);
  if (excess <= 0) return (a * b) >> bits;
  // In two parts, and still exact: the styles' ranges differ, and their results must not.
  return ((a >> excess) * b + ((low_bits(a, excess) * b) >> excess)) >> (bits - excess);
}

Value curve(Builder& builder, const std::string& name, const Value& x, int bits, Range span,
            double (*function)(double)) {
  const int within = piece_bits(bits, span, function);
  const auto height = [&](int64_t piece) {
    return fixed(function(static_cast<double>(span.low) +
                          std::ldexp(static_cast<double>(piece), within - bits)),
                 bits);
  };
  std::vector<int64_t> starts;
  std::vector<int64_t> rises;
  for (int64_t piece = 0; piece < (span.high - span.low) << (bits - within); ++piece) {
    starts.push_back(height(piece));
    rises.push_back(height(piece + 1) - height(piece));
  }
  const Range heights =
      Range{starts[0], starts[0]}.with(Value(starts.back() + rises.back()).range());
  const Value offset = clamp(x, {span.low << bits, (span.high << bits) - 1}) - (span.low << bits);
  const Value piece = offset >> within;
  const Value rise = builder.table(name + "_rises", std::move(rises))(piece);
  return narrow(builder.table(name + "_starts", std::move(starts))(piece) +
                    product(rise, low_bits(offset, within), within),
                heights);
}

Value sigmoid_of(Builder& builder, const Value& x, int bits) {
  return curve(builder, "sigmoid", x, bits, {-kFlatFrom, kFlatFrom}, sigmoid);
}

Value decay_of(Builder& builder, const Value& x, int bits) {
  return curve(builder, "decay", x, bits, {0, kFlatFrom}, [](double y) { return std::exp(-y); });
}

Value log2_of(Builder& builder, const Value& whole, int bits) {
  // Halving searches bring the top bit to a known place. What follows it is the mantissa.
  const int width = whole.range().bits();
  Value shifted = whole;
  Value exponent = width - 1;
  for (int by = static_cast<int>(std::bit_floor(static_cast<unsigned>(width - 1))); by > 0;
       by /= 2) {
    const Value has_room = equal(shifted >> (width - by), 0);
    shifted = select(has_room, low_bits(shifted, width - by) << by, shifted);
    exponent = exponent - (has_room << std::countr_zero(static_cast<unsigned>(by)));
  }
  const Value mantissa = low_bits(shifted, width - 1) >> (width - 1 - bits);
  return (narrow(exponent, {0, width - 1}) << bits) +
         curve(builder, "log2", mantissa, bits, {0, 1}, [](double x) { return std::log2(1 + x); });
}

}  // namespace telltale::integer
