#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

// Most of a recording is digits. Taking eight at a time avoids a branch for each, and the
// mispredicted one at the end of every number.
namespace telltale::formats {

inline constexpr uint64_t kPowersOfTen[] = {
    1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};

/// The first eight bytes, the first being lowest. Zeros stand in for those that are not there.
inline uint64_t first_eight(std::string_view text) {
  const auto load = [&](auto word, size_t at) -> uint64_t {
    std::memcpy(&word, text.data() + at, sizeof word);
    return word;
  };
  const size_t size = text.size();
  if constexpr (std::endian::native == std::endian::little) {
    if (size >= 8) return load(uint64_t{}, 0);
    if (size >= 4) return load(uint32_t{}, 0) | load(uint32_t{}, size - 4) << 8 * (size - 4);
  }
  uint64_t bytes = 0;
  for (size_t i = 0; i < size && i < 8; ++i) bytes |= load(uint8_t{}, i) << 8 * i;
  return bytes;
}

/// Takes digits, appending them to `value`, and returns how many. Past 19, `value` wraps.
[[gnu::always_inline]] inline size_t take_digits_into(std::string_view& text, uint64_t& value) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  for (size_t total = 0;; total += 8) {
    uint64_t digits = first_eight(text) ^ (kEachByte * '0');
    const uint64_t above_nine = ((digits + kEachByte * (0x80 - 10)) | digits) & (kEachByte * 0x80);
    const size_t count = std::countr_zero(above_nine) / 8;
    if (count == 0) return total;
    // With leading zeros in place of the other bytes, join neighbours into twos, fours and eight.
    digits <<= 64 - 8 * count;
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    digits = (digits * 10'000 + (digits >> 32)) & 0xffffffff;
    value = value * kPowersOfTen[count] + digits;
    text.remove_prefix(count);
    if (count < 8) return total + count;
  }
}

/// The value of up to 19 digits.
[[gnu::always_inline]] inline std::optional<uint64_t> whole_number(std::string_view text) {
  uint64_t value = 0;
  const size_t digits = take_digits_into(text, value);
  if (digits == 0 || digits > 19 || !text.empty()) return std::nullopt;
  return value;
}

}  // namespace telltale::formats
