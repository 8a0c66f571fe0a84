#pragma once

#include <map>

#include "integer/program.h"

namespace telltale::integer {

class Terms;

/// An expression under construction, with its range. What is constant folds away. All arithmetic
/// throws rather than risk an overflow.
class Value {
 public:
  Value(int64_t constant = 0) : range_{constant, constant} {}

  const Range& range() const { return range_; }
  bool is_constant() const { return range_.low == range_.high; }
  bool is(int64_t constant) const { return is_constant() && range_.low == constant; }
  /// The same for values that are computed alike.
  std::pair<TermId, Range> key() const { return {id_, range_}; }

 private:
  friend class Terms;

  Range range_;
  Terms* terms_ = nullptr;
  TermId id_ = 0;
};

/// A program's terms, each stored once.
class Terms {
 public:
  explicit Terms(std::vector<Term>& terms) : terms_(terms) {}

  TermId id_of(const Value& value);
  Value read(ArrayId array, const Value& index, Range range);
  static Value combine(Code code, Range range, std::initializer_list<Value> operands,
                       int64_t constant = 0);

 private:
  Value intern(const Term& term);

  std::vector<Term>& terms_;
  std::map<Term, TermId> ids_;
};

Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
/// A negative number of bits shifts the other way.
Value operator<<(const Value& a, int bits);
Value operator>>(const Value& a, int bits);
Value low_bits(const Value& a, int bits);
/// A promise that `a` always lies in `range`.
Value narrow(const Value& a, Range range);

// These give 0 or 1, and the last three take that.
Value operator<(const Value& a, const Value& b);
inline Value operator>(const Value& a, const Value& b) { return b < a; }
Value equal(const Value& a, const Value& b);
Value operator!(const Value& a);
Value operator&(const Value& a, const Value& b);
Value operator|(const Value& a, const Value& b);

Value select(const Value& condition, const Value& if_set, const Value& otherwise);
Value lesser(const Value& a, const Value& b);
Value greater(const Value& a, const Value& b);
Value clamp(const Value& a, Range range);
Value magnitude(const Value& a);

}  // namespace telltale::integer
