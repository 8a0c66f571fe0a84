#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "recording/signal.h"

namespace telltale::formats {

/// Reads whole numbers of any width exactly. It keeps its buffer between numbers.
class WideNumber {
 public:
  /// Digits in radix 2, 8, 10 or 16. One that is unknown (X, Z, or VHDL's U, W and -) makes the
  /// whole number missing. False if it is no such number, or is too wide for any signal.
  bool read(std::string_view digits, unsigned radix);
  /// The same for a table's cell, which may also be blank or "NA", have a sign, or state its own
  /// radix: 0x1f, 8'h1f.
  bool read_cell(std::string_view cell, unsigned radix);

  /// In two's complement, if negative. Lasts until the next call.
  Words value(uint32_t width);
  /// The fewest bits that hold it.
  size_t width() const;
  bool is_missing() const { return words_.empty(); }

 private:
  bool read_bits(std::string_view digits);

  std::vector<uint64_t> words_;
  bool is_negative_ = false;
};

/// Takes "0x", "8'h" or the like, and returns the radix that it states; else 0.
unsigned take_radix(std::string_view& cell);

bool is_hex_digit(char c);

}  // namespace telltale::formats
