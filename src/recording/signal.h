#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace telltale {

/// A value of any width, lowest word first. Empty where it is missing, as X and Z are.
using Words = std::span<const uint64_t>;

constexpr size_t words_for(size_t bits) { return (bits + 63) / 64; }
constexpr uint64_t low_bits(size_t count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }

/// One register or wire, cycle by cycle. Only changes are stored, at their own width, so a signal
/// that rests costs nothing. It is missing before its first change.
class Signal {
 public:
  explicit Signal(uint32_t width) : width_(width) {}

  uint32_t width() const { return width_; }
  size_t bytes() const;

  /// From `row` on, which must follow the rows of all earlier changes. `value` is empty, or has
  /// as many words as the width takes.
  void change(uint32_t row, Words value);
  Signal widened(uint32_t width) const;

  /// The exact value; empty if missing.
  std::vector<uint64_t> at(size_t row) const;
  /// Its lowest 64 bits.
  std::optional<uint64_t> word_at(size_t row) const;

  /// Calls `visit(first_row, end_row, value)` for each stretch of one value among these rows,
  /// while it returns true.
  template <typename Visit>
  void each_stretch(size_t begin, size_t end, const Visit& visit) const {
    std::vector<uint64_t> buffer(words_for(width_));
    size_t block = block_from(begin);
    for (size_t count = changes_up_to(begin); begin < end; ++count) {
      const size_t next = std::min(end, next_change(begin, block));
      if (!visit(begin, next, value_after(count, buffer))) return;
      begin = next;
    }
  }

 private:
  /// 64 rows that hold a change.
  struct Block {
    uint32_t first_row;
    uint32_t earlier_changes;
    uint64_t changed;  ///< A bit for each row.
  };

  size_t block_from(size_t row) const;
  size_t changes_up_to(size_t row) const;
  /// The first row after `row` that changes. Moves `block` on to it.
  size_t next_change(size_t row, size_t& block) const;
  Words value_after(size_t changes, std::span<uint64_t> buffer) const;
  void append_bits(uint64_t bits, size_t count);
  uint64_t bits_at(size_t place, size_t count) const;

  uint32_t width_;
  uint32_t change_count_ = 0;
  std::vector<Block> blocks_;
  std::vector<uint64_t> packed_;  ///< For each change, a bit for "known" and then the value.
  size_t packed_bits_ = 0;
};

/// "0x1f", or empty if the value is missing.
std::string hexadecimal(Words value);

}  // namespace telltale
