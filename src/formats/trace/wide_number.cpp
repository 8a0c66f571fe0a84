#include "formats/trace/wide_number.h"

#include <bit>

#include "formats/input/limits.h"
#include "formats/input/numbers.h"
#include "formats/input/scan.h"
#include "formats/table/column.h"

namespace telltale::formats {
namespace {

constexpr unsigned kUnknownDigit = 16;
constexpr unsigned kNoDigit = 17;

unsigned digit_value(char c) {
  if (is_digit(c)) return c - '0';
  if (c == '-') return kUnknownDigit;
  if (!is_letter(c)) return kNoDigit;
  const char lower = static_cast<char>(c | 0x20);
  if (lower <= 'f') return lower - 'a' + 10;
  return lower == 'x' || lower == 'z' || lower == 'u' || lower == 'w' ? kUnknownDigit : kNoDigit;
}

/// VHDL has weak levels too.
unsigned bit_value(char c) {
  return c == 'L' || c == 'l' ? 0 : c == 'H' || c == 'h' ? 1 : digit_value(c);
}

}  // namespace

bool is_hex_digit(char c) { return digit_value(c) < 16; }

/// Most of a VCD is this, so it goes eight digits at a time.
bool WideNumber::read_bits(std::string_view digits) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  words_.resize(words_for(digits.size()));
  uint64_t strays = 0;
  for (size_t word = words_.size(); word-- > 0;) {
    uint64_t bits = 0;
    while (digits.size() > 64 * word) {
      const size_t count = (digits.size() - 1) % 8 + 1;
      const uint64_t bytes = (first_eight(digits) ^ kEachByte * '0') << 8 * (8 - count);
      strays |= bytes & ~kEachByte;
      bits = bits << 8 | bytes * 0x8040201008040201 >> 56;
      digits.remove_prefix(count);
    }
    words_[word] = bits;
  }
  return strays == 0;
}

bool WideNumber::read(std::string_view digits, unsigned radix) {
  is_negative_ = false;
  if (digits.empty() || digits.size() > kMaxSignalBits) return false;
  if (radix == 2 && read_bits(digits)) return true;
  words_.assign(1, 0);
  bool is_known = true;
  for (const char c : digits) {
    uint64_t carry = radix == 2 ? bit_value(c) : digit_value(c);
    if (carry >= radix && carry != kUnknownDigit) return false;
    is_known &= carry != kUnknownDigit;
    for (uint64_t& word : words_) {
      // In halves, as 32-bit targets have no wider type.
      const uint64_t low = (word & UINT32_MAX) * radix + carry;
      const uint64_t high = (word >> 32) * radix + (low >> 32);
      word = high << 32 | (low & UINT32_MAX);
      carry = high >> 32;
    }
    if (carry != 0) words_.push_back(carry);
    if (words_.size() > words_for(kMaxSignalBits)) return false;
  }
  if (!is_known) words_.clear();
  return true;
}

bool WideNumber::read_cell(std::string_view cell, unsigned radix) {
  // "1.000" may be a thousand.
  std::string_view digits = cell.ends_with(".0") ? without_zero_fraction(cell) : cell;
  const bool has_sign = take(digits, '-');
  const unsigned stated = take_radix(digits);
  std::string joined;
  if (contains(digits, "_")) {
    std::ranges::remove_copy(digits, std::back_inserter(joined), '_');
    digits = joined;
  }
  // A dash in a cell is more likely part of a date than an unknown bit.
  if (!contains(digits, "-") && read(digits, stated != 0 ? stated : radix)) {
    is_negative_ = has_sign && width() > 0;
    return true;
  }
  words_.clear();
  return means_missing(cell);
}

size_t WideNumber::width() const {
  size_t words = words_.size();
  while (words > 0 && words_[words - 1] == 0) --words;
  return words == 0 ? 0 : 64 * (words - 1) + std::bit_width(words_[words - 1]);
}

Words WideNumber::value(uint32_t width) {
  if (is_missing() || !std::exchange(is_negative_, false)) return words_;
  words_.resize(words_for(width));
  bool carry = true;
  for (uint64_t& word : words_) {
    word = ~word + (carry ? 1 : 0);
    carry = carry && word == 0;
  }
  return words_;
}

unsigned take_radix(std::string_view& cell) {
  if (cell.size() > 2 && (take(cell, "0x") || take(cell, "0X"))) return 16;
  std::string_view rest = cell;
  take_digits(rest);
  if (!take(rest, '\'') || rest.size() < 2) return 0;
  const char letter = static_cast<char>(rest[0] | 0x20);
  const unsigned radix = letter == 'h'   ? 16
                         : letter == 'd' ? 10
                         : letter == 'o' ? 8
                         : letter == 'b' ? 2
                                         : 0;
  if (radix != 0) cell = rest.substr(1);
  return radix;
}

}  // namespace telltale::formats
