#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/counts/count.h"
#include "formats/counts/event_cache.h"
#include "formats/input/input.h"
#include "formats/input/interner.h"
#include "formats/input/scan.h"

namespace telltale::formats {

/// One counter: an event in one place and cgroup, on one kind of core.
struct CountSource {
  uint32_t channel = kNoIndex;  ///< None for a probe.
  std::string part;             ///< Its name within the channel; empty if it is the whole.
  /// Shared by the counters that differ only in their kind of core; else `kNoIndex`.
  uint32_t hybrid_group = kNoIndex;
  Scope scope = Scope::kUnknown;  ///< As far as its place tells.
  bool is_clock = false;
};

/// Finds the counter behind each line of counts, however its event is spelled.
class CountSources {
 public:
  CountSources(const Input& input, EventCache& events) : input_(input), events_(events) {}

  /// An index of `all()`.
  uint32_t find_or_add(const Count& count) {
    // Every interval repeats the lines of the one before, so the next is nearly always known.
    const uint32_t expected = latest_ + 1 < spellings_.size() ? latest_ + 1 : 0;
    const bool as_expected = !spellings_.empty() && spellings_[expected].matches(count);
    latest_ = as_expected ? expected : find_spelling(count);
    return spellings_[latest_].source;
  }

  const std::vector<CountSource>& all() const { return sources_; }
  /// With their names and units; the caller fills in the rest.
  std::vector<Channel>& channels() { return channels_; }

 private:
  [[gnu::always_inline]] static bool same(std::string_view a, std::string_view b) {
    return a.size() == b.size() && (a.empty() || starts_alike(a, b));
  }

  struct Spelling {
    std::string event;
    std::string place;
    std::string cgroup;
    uint32_t source = 0;

    bool matches(const Count& count) const {
      return same(event, count.event) && same(place, count.place) && same(cgroup, count.cgroup);
    }
  };

  uint32_t find_spelling(const Count& count);
  uint32_t find_source(const Count& count);
  uint32_t find_channel(const EventFacts& event, std::string_view unit);

  const Input& input_;
  EventCache& events_;
  std::vector<Spelling> spellings_;
  Numbering spelling_numbers_;
  uint32_t latest_ = 0;
  std::vector<CountSource> sources_;
  Interner source_keys_;
  Interner hybrid_keys_;
  std::vector<Channel> channels_;
  Interner channel_keys_;
};

}  // namespace telltale::formats
