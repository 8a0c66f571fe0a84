#include "integer/value.h"

#include <algorithm>
#include <bit>

#include "base/error.h"

namespace telltale::integer {
namespace {

__extension__ using Wide = __int128;

Range spanning(std::initializer_list<Wide> bounds) {
  constexpr Wide kLimit = Wide{1} << Range::kMostBits;
  const auto [low, high] = std::minmax(bounds);
  if (low <= -kLimit || high >= kLimit) {
    throw Error("the model's arithmetic does not fit in 64-bit integers",
                "train it with --for export, or with fewer --counters");
  }
  return {static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

/// Whether `a` is at least `bound`, looking at no bit below the bound's lowest.
Value reaches(const Value& a, int64_t bound) {
  const int idle = bound == 0 ? 0 : std::countr_zero(static_cast<uint64_t>(bound));
  return !Terms::combine(Code::kLess, kBit, {a >> idle, bound >> idle});
}

}  // namespace

Value Terms::intern(const Term& term) {
  const auto [entry, is_new] = ids_.try_emplace(term, terms_.size());
  if (is_new) terms_.push_back(term);
  Value value;
  value.range_ = term.range;
  value.terms_ = this;
  value.id_ = entry->second;
  return value;
}

TermId Terms::id_of(const Value& value) {
  if (!value.is_constant()) return value.id_;
  return intern({.constant = value.range_.low, .range = value.range_}).id_;
}

Value Terms::read(ArrayId array, const Value& index, Range range) {
  if (range.low == range.high) return range.low;
  return intern({Code::kRead, {id_of(index)}, array, range});
}

Value Terms::combine(Code code, Range range, std::initializer_list<Value> operands,
                     int64_t constant) {
  if (range.low == range.high) return range.low;
  const Value* variable = std::ranges::find(operands, false, &Value::is_constant);
  if (variable == operands.end()) {
    std::array<int64_t, 3> known{};
    std::ranges::transform(operands, known.begin(), [](const Value& a) { return a.range_.low; });
    return apply(code, constant, known[0], known[1], known[2]);
  }
  Terms& terms = *variable->terms_;
  if (const Term& inner = terms.terms_[variable->id_]; code == Code::kNot && inner.code == code)
    return terms.intern(Term(terms.terms_[inner.operands[0]]));
  Term term{code, {}, constant, range};
  std::ranges::transform(operands, term.operands.begin(),
                         [&](const Value& operand) { return terms.id_of(operand); });
  return terms.intern(term);
}

Value operator+(const Value& a, const Value& b) {
  if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
  const Range x = a.range();
  const Range y = b.range();
  return Terms::combine(Code::kAdd, spanning({x.low + y.low, x.high + y.high}), {a, b});
}

Value operator-(const Value& a, const Value& b) {
  if (b.is(0)) return a;
  const Range x = a.range();
  const Range y = b.range();
  return Terms::combine(Code::kSubtract, spanning({x.low - y.high, x.high - y.low}), {a, b});
}

Value operator*(const Value& a, const Value& b) {
  const Range x = a.range();
  const Range y = b.range();
  if (a.is_constant() && !b.is_constant()) return b * a;
  if (const auto factor = static_cast<uint64_t>(y.low);
      b.is_constant() && std::has_single_bit(factor))
    return a << std::countr_zero(factor);
  return Terms::combine(Code::kMultiply,
                        spanning({Wide{x.low} * y.low, Wide{x.low} * y.high, Wide{x.high} * y.low,
                                  Wide{x.high} * y.high}),
                        {a, b});
}

Value operator<<(const Value& a, int bits) {
  if (bits <= 0) return a >> -bits;
  const Wide factor = Wide{1} << std::min(bits, Range::kMostBits);
  return Terms::combine(Code::kShiftLeft,
                        spanning({a.range().low * factor, a.range().high * factor}), {a}, bits);
}

Value operator>>(const Value& a, int bits) {
  if (bits <= 0) return bits == 0 ? a : a << -bits;
  bits = std::min(bits, a.range().bits() - a.range().is_signed());
  return Terms::combine(Code::kShiftRight, {a.range().low >> bits, a.range().high >> bits}, {a},
                        bits);
}

Value low_bits(const Value& a, int bits) {
  const Range range{0, (int64_t{1} << bits) - 1};
  return range.holds(a.range()) ? a : Terms::combine(Code::kLowBits, range, {a}, bits);
}

Value narrow(const Value& a, Range range) {
  if (range.holds(a.range())) return a;
  return Terms::combine(Code::kNarrow,
                        {std::max(range.low, a.range().low), std::min(range.high, a.range().high)},
                        {a});
}

Value operator<(const Value& a, const Value& b) {
  if (a.range().high < b.range().low) return 1;
  if (a.range().low >= b.range().high) return 0;
  if (a.is_constant()) return reaches(b, a.range().low + 1);
  if (b.is_constant()) return !reaches(a, b.range().low);
  return Terms::combine(Code::kLess, kBit, {a, b});
}

Value equal(const Value& a, const Value& b) {
  if (a.range().high < b.range().low || b.range().high < a.range().low) return 0;
  return Terms::combine(Code::kEqual, kBit, {a, b});
}

Value operator!(const Value& a) { return Terms::combine(Code::kNot, kBit, {a}); }

Value operator&(const Value& a, const Value& b) {
  if (a.is(1) || b.is(0)) return b;
  return b.is(1) || a.is(0) ? a : Terms::combine(Code::kAnd, kBit, {a, b});
}

Value operator|(const Value& a, const Value& b) {
  if (a.is(0) || b.is(1)) return b;
  return b.is(0) || a.is(1) ? a : Terms::combine(Code::kOr, kBit, {a, b});
}

Value select(const Value& condition, const Value& if_set, const Value& otherwise) {
  if (condition.is_constant()) return condition.is(1) ? if_set : otherwise;
  if (if_set.is(1) && kBit.holds(otherwise.range())) return condition | otherwise;
  if (if_set.is(0) && kBit.holds(otherwise.range())) return (!condition) & otherwise;
  return Terms::combine(Code::kSelect, if_set.range().with(otherwise.range()),
                        {condition, if_set, otherwise});
}

Value lesser(const Value& a, const Value& b) {
  if (a.range().high <= b.range().low) return a;
  return narrow(select(b < a, b, a),
                {std::min(a.range().low, b.range().low), std::min(a.range().high, b.range().high)});
}

Value greater(const Value& a, const Value& b) {
  return narrow(select(a < b, b, a),
                {std::max(a.range().low, b.range().low), std::max(a.range().high, b.range().high)});
}

Value clamp(const Value& a, Range range) {
  // Both tests are of `a` itself, so hardware makes them side by side.
  const Value held = select(a > range.high, range.high, select(a < range.low, range.low, a));
  return narrow(held, range);
}

Value magnitude(const Value& a) {
  return narrow(select(a < 0, 0 - a, a), {0, std::max(-a.range().low, a.range().high)});
}

}  // namespace telltale::integer
