#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <unordered_map>
#include <utility>

namespace telltale::code {

/// Something at a place: a module and an offset, say.
struct CacheKey {
  uint64_t owner = 0;
  uint64_t place = 0;

  bool operator==(const CacheKey&) const = default;
};

/// Forgets the least recently used values once their weights add up to more than its capacity.
template <typename Value>
class LruCache {
 public:
  explicit LruCache(size_t capacity) : capacity_(capacity) {}

  /// Null if absent. Valid until the next `put` or `erase`.
  Value* find(CacheKey key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return &found->second->value;
  }

  Value& put(CacheKey key, Value value, size_t weight = 1) {
    erase(key);
    while (!entries_.empty() && weight_ + weight > capacity_) erase(entries_.back().key);
    entries_.push_front({key, std::move(value), weight});
    index_.emplace(key, entries_.begin());
    weight_ += weight;
    return entries_.front().value;
  }

  void erase(CacheKey key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return;
    weight_ -= found->second->weight;
    entries_.erase(found->second);
    index_.erase(found);
  }

 private:
  struct Entry {
    CacheKey key;
    Value value;
    size_t weight;
  };
  struct Hash {
    size_t operator()(CacheKey key) const noexcept {
      return key.owner * 0x9e3779b97f4a7c15ULL + key.place;
    }
  };

  size_t capacity_;
  size_t weight_ = 0;
  std::list<Entry> entries_;  ///< The most recently used first.
  std::unordered_map<CacheKey, typename std::list<Entry>::iterator, Hash> index_;
};

}  // namespace telltale::code
