#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "recording/samples.h"

namespace telltale::formats {

inline uint64_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

/// Numbers distinct things in order of arrival. The caller keeps the things, so that each is
/// stored once and a look-up builds no key.
class Numbering {
 public:
  /// The number `i` for which `matches(i)` holds, or else the next one, and whether it is new.
  template <typename Matches>
  std::pair<uint32_t, bool> find_or_add(uint64_t hash, const Matches& matches) {
    if (size_t{count_} * 3 >= slots_.size() * 2) grow();
    const auto mixed = static_cast<uint32_t>((hash * 0x9e3779b97f4a7c15) >> 32);
    Slot& slot =
        probe(mixed, [&](Slot used) { return used.hash == mixed && matches(used.number); });
    if (slot.number != kNoIndex) return {slot.number, false};
    slot = {mixed, count_++};
    return {slot.number, true};
  }

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t number = kNoIndex;
  };

  template <typename Accepts>
  Slot& probe(uint32_t hash, const Accepts& accepts) {
    for (size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.number == kNoIndex || accepts(slot)) return slot;
    }
  }

  void grow() {
    const size_t size = slots_.empty() ? 8 : 2 * slots_.size();
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(size))) {
      if (slot.number != kNoIndex) probe(slot.hash, [](Slot) { return false; }) = slot;
    }
  }

  std::vector<Slot> slots_;
  uint32_t count_ = 0;
};

/// Numbers distinct texts in order of arrival.
class Interner {
 public:
  /// The text's number, and whether it is new.
  std::pair<uint32_t, bool> intern(std::string_view text) {
    if (latest_ != kNoIndex && texts_[latest_] == text) return {latest_, false};
    const auto found =
        numbering_.find_or_add(hash_of(text), [&](uint32_t i) { return texts_[i] == text; });
    if (found.second) texts_.emplace_back(text);
    latest_ = found.first;
    return found;
  }

  const std::vector<std::string>& texts() const { return texts_; }
  std::vector<std::string> release() { return std::exchange(*this, {}).texts_; }

 private:
  Numbering numbering_;
  std::vector<std::string> texts_;
  uint32_t latest_ = kNoIndex;
};

}  // namespace telltale::formats
