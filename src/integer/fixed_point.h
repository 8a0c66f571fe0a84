#pragma once

#include <functional>
#include <string>

#include "integer/builder.h"

// Real functions of integers. A value "with n bits" stands for itself divided by 2^n.
namespace telltale::integer {

/// The nearest integer to `value` with that many bits. Throws if it is too large.
int64_t fixed(double value, int bits);

/// a × b / 2^bits, rounded down, even where a × b itself could not be held.
Value product(const Value& a, const Value& b, int bits);

/// A smooth function between two whole numbers, as straight pieces. Outside them it is flat. It
/// rises or falls wherever `function` does. The argument and the result have `bits` bits.
Value curve(Builder& builder, const std::string& name, const Value& x, int bits, Range span,
            double (*function)(double));

Value sigmoid_of(Builder& builder, const Value& x, int bits);
/// exp(−x), of an x that is not negative.
Value decay_of(Builder& builder, const Value& x, int bits);
/// The binary logarithm of a whole number from 1 up, with `bits` bits. It never falls.
Value log2_of(Builder& builder, const Value& whole, int bits);

}  // namespace telltale::integer
