#include "recording/signal.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace telltale {

size_t Signal::bytes() const {
  return blocks_.size() * sizeof(Block) + packed_.size() * sizeof(uint64_t);
}

void Signal::append_bits(uint64_t bits, size_t count) {
  const size_t used = packed_bits_ % 64;
  if (used > 0) packed_.back() |= bits << used;
  if (used == 0 || used + count > 64) packed_.push_back(used == 0 ? bits : bits >> (64 - used));
  packed_bits_ += count;
}

uint64_t Signal::bits_at(size_t place, size_t count) const {
  const size_t shift = place % 64;
  uint64_t bits = packed_[place / 64] >> shift;
  if (shift + count > 64) bits |= packed_[place / 64 + 1] << (64 - shift);
  return bits & low_bits(count);
}

void Signal::change(uint32_t row, Words value) {
  const uint32_t first_row = row - row % 64;
  if (blocks_.empty() || blocks_.back().first_row != first_row) {
    blocks_.push_back({first_row, change_count_, 0});
  }
  blocks_.back().changed |= 1ULL << row % 64;
  ++change_count_;
  append_bits(value.empty() ? 0 : 1, 1);
  for (size_t bit = 0; bit < width_; bit += 64) {
    const size_t count = std::min<size_t>(64, width_ - bit);
    append_bits(value.empty() ? 0 : value[bit / 64] & low_bits(count), count);
  }
}

Signal Signal::widened(uint32_t width) const {
  Signal wider(width);
  std::vector<uint64_t> padded(words_for(width));
  each_stretch(0, UINT32_MAX, [&](size_t row, size_t, Words value) {
    std::ranges::copy(value, padded.begin());
    if (row > 0 || !value.empty()) wider.change(row, value.empty() ? value : Words(padded));
    return true;
  });
  return wider;
}

size_t Signal::block_from(size_t row) const {
  return std::ranges::lower_bound(blocks_, row - row % 64, {}, &Block::first_row) - blocks_.begin();
}

size_t Signal::changes_up_to(size_t row) const {
  const size_t index = block_from(row);
  if (index == blocks_.size()) return change_count_;
  const Block& block = blocks_[index];
  if (block.first_row > row) return block.earlier_changes;
  return block.earlier_changes + std::popcount(block.changed & low_bits(row % 64 + 1));
}

size_t Signal::next_change(size_t row, size_t& block) const {
  for (; block < blocks_.size(); ++block) {
    const auto [first_row, earlier, changed] = blocks_[block];
    const uint64_t later = first_row > row ? changed : changed & ~low_bits(row - first_row + 1);
    if (later != 0) return first_row + std::countr_zero(later);
  }
  return SIZE_MAX;
}

Words Signal::value_after(size_t changes, std::span<uint64_t> buffer) const {
  if (changes == 0) return {};
  const size_t place = (changes - 1) * (width_ + 1);
  if (bits_at(place, 1) == 0) return {};
  for (size_t word = 0; word < buffer.size(); ++word) {
    buffer[word] = bits_at(place + 1 + 64 * word, std::min<size_t>(64, width_ - 64 * word));
  }
  return buffer;
}

std::vector<uint64_t> Signal::at(size_t row) const {
  std::vector<uint64_t> value(words_for(width_));
  value.resize(value_after(changes_up_to(row), value).size());
  return value;
}

std::optional<uint64_t> Signal::word_at(size_t row) const {
  uint64_t word = 0;
  if (value_after(changes_up_to(row), {&word, 1}).empty()) return std::nullopt;
  return word;
}

std::string hexadecimal(Words value) {
  if (value.empty()) return {};
  size_t words = value.size();
  while (words > 1 && value[words - 1] == 0) --words;
  std::string text = fmt::format("{:#x}", value[--words]);
  while (words > 0) text += fmt::format("{:016x}", value[--words]);
  return text;
}

}  // namespace telltale
