#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "code/decode/decoder.h"

namespace telltale::code {

/// The addresses from `start` up to, and without, `end`.
struct Range {
  uint64_t start = 0;
  uint64_t end = 0;

  static Range around(uint64_t address, uint64_t before, uint64_t after) {
    return {address - std::min(address, before), address + std::min(UINT64_MAX - address, after)};
  }

  uint64_t size() const { return end - start; }
  bool contains(uint64_t address) const { return address >= start && address < end; }
  Range within(Range other) const {
    const uint64_t first = std::max(start, other.start);
    return {first, std::max(first, std::min(end, other.end))};
  }
  bool operator==(const Range&) const = default;
};

/// A copy of some code.
struct Excerpt {
  uint64_t start = 0;
  std::vector<uint8_t> bytes;

  Range range() const { return {start, start + bytes.size()}; }
  Bytes from(uint64_t address) const {
    return range().contains(address) ? Bytes(bytes).subspan(address - start) : Bytes();
  }
};

/// The code of one process, as the analysis sees it.
class CodeView {
 public:
  virtual ~CodeView() = default;

  /// As much of `wanted` as can be read in the mapping that holds `address`.
  virtual Excerpt read(uint64_t address, Range wanted) = 0;
  /// The function round an address, if an unwind table says.
  virtual std::optional<Range> function_at(uint64_t address) = 0;
  /// The pointer stored at an address, such as an entry of the global offset table.
  virtual std::optional<uint64_t> pointer_at(uint64_t address) = 0;
  virtual bool in_vdso(uint64_t address) = 0;
  /// Equal versions promise equal code at an address. Nothing if it can change at any time.
  virtual std::optional<uint64_t> version_at(uint64_t address) = 0;
};

}  // namespace telltale::code
