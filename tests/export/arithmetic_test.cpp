#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "base/error.h"
#include "base/statistics.h"
#include "integer/fixed_point.h"
#include "integer/machine.h"

namespace telltale::integer {
namespace {

/// A function of two inputs, whose wide result leaves through the log-odds in pieces.
class Probe {
 public:
  Probe(Range range, const std::function<Value(Builder&, Value, Value)>& function) {
    Builder builder({range, range, {0, 3}}, Style::kParallel);
    const Variable in = builder.port(kValuesPort);
    const Value result = function(builder, in[0], in[1]);
    Value piece = result >> 48;
    for (int i = 0; i < 3; ++i)
      piece = select(equal(in[2], i), low_bits(result >> 16 * i, 16), piece);
    builder.port(kLogOddsPort).set(piece);
    program_ = builder.finish();
  }

  int64_t operator()(int64_t a, int64_t b = 0) const {
    Machine machine(program_);
    int64_t result = 0;
    for (int64_t piece = 4; piece-- > 0;)
      result = result * 65'536 + machine.step(std::array{a, b, piece}, true).log_odds;
    return result;
  }

 private:
  Program program_;
};

// The machine throws if a value leaves its range, so these test the ranges too.
RC_GTEST_PROP(IntegerValues, ComputeWhatCppDoes, ()) {
  const auto in = [](int64_t low, int64_t high) { return *rc::gen::inRange(low, high + 1); };
  const int64_t low = in(-5'000, 5'000);
  const Range range{low, low + in(1, 9'000)};
  const int64_t a = in(range.low, range.high);
  const int64_t b = in(range.low, range.high);
  const int64_t k = *rc::gen::element(a, a + 1, a - 1, in(-8, 8) * 512);
  const auto shift = static_cast<int>(in(0, 16));
  const auto of = [&](auto function) {
    return Probe(range, [&](Builder&, Value x, Value y) { return function(x, y); })(a, b);
  };
  RC_ASSERT(of([&](Value x, Value y) { return (x * y - x * k + y) >> shift; }) ==
            (a * b - a * k + b) >> shift);
  RC_ASSERT(of([&](Value x, Value y) { return low_bits(x - y, shift) << 3; }) ==
            ((a - b) & ((1 << shift) - 1)) * 8);
  RC_ASSERT(of([&](Value x, Value y) { return (x < k) + (x > k) * 2 + (x < y) * 4; }) ==
            (a < k) + (a > k) * 2 + (a < b) * 4);
  RC_ASSERT(of([&](Value x, Value y) { return lesser(x, k) - greater(y, k) + magnitude(x); }) ==
            std::min(a, k) - std::max(b, k) + std::abs(a));
  RC_ASSERT(of([&](Value x, Value) {
              return clamp(x, {k, k + 300});
            }) == std::clamp(a, k, k + 300));
}

TEST(IntegerValues, RefuseArithmeticThatCouldOverflow) {
  const auto square = [](Builder&, Value x, Value) { return x * x; };
  EXPECT_EQ(Probe({0, 1 << 30}, square)(1 << 30), int64_t{1} << 60);
  EXPECT_THROW(Probe({0, int64_t{1} << 31}, square), Error);
}

RC_GTEST_PROP(FixedPoint, WideProductsAreExact, ()) {
  __extension__ using Wide = __int128;
  constexpr int64_t kLimit = int64_t{1} << 38;
  const auto factor = rc::gen::resize(100, rc::gen::inRange(-kLimit, kLimit));
  const int64_t a = *factor;
  const int64_t b = *factor;
  const Probe scaled({-kLimit, kLimit},
                     [](Builder&, Value x, Value y) { return product(x, y, 24); });
  RC_ASSERT(scaled(a, b) == static_cast<int64_t>((Wide{a} * b) >> 24));
}

RC_GTEST_PROP(FixedPoint, LogarithmsAreCloseAndNeverFall, ()) {
  const int bits = *rc::gen::inRange(8, 21);
  const int width = *rc::gen::inRange(2, 52);
  const Probe log2({1, (int64_t{1} << width) - 1},
                   [&](Builder& builder, Value x, Value) { return log2_of(builder, x, bits); });
  const int64_t x = std::max<int64_t>(
      1, (int64_t{1} << *rc::gen::inRange(0, width)) - *rc::gen::inRange<int64_t>(0, 1'000));
  RC_ASSERT(std::abs(log2(x) - std::ldexp(std::log2(x), bits)) < 4);
  RC_ASSERT(log2(x) <= log2(x + 1));
}

RC_GTEST_PROP(FixedPoint, SigmoidsAreClose, ()) {
  const int bits = *rc::gen::inRange(8, 17);
  const int64_t x = *rc::gen::inRange(-(40 << bits), 40 << bits);
  const Probe curve({-(40 << bits), 40 << bits},
                    [&](Builder& builder, Value y, Value) { return sigmoid_of(builder, y, bits); });
  RC_ASSERT(std::abs(curve(x) - std::ldexp(sigmoid(std::ldexp(x, -bits)), bits)) < 3);
}

}  // namespace
}  // namespace telltale::integer
