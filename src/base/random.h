#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace telltale {

/// Seeded random numbers that are the same with every standard library, which the standard's
/// distributions are not.
class Random {
 public:
  /// Each `stream` of a seed is independent, so parallel jobs need no shared state.
  explicit Random(uint64_t seed, uint64_t stream = 0)
      : engine_(seed * 0x9e3779b97f4a7c15ULL + stream * 0xd1b54a32d192ed03ULL + 1) {}

  uint64_t bits() { return engine_(); }
  /// From 0 up to, and without, 1.
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  size_t below(size_t limit) { return static_cast<size_t>(uniform() * static_cast<double>(limit)); }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (size_t left = items.size(); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace telltale
