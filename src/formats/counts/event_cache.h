#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/input/interner.h"
#include "recording/event_names.h"

namespace telltale::formats {

/// What one spelling of an event says.
struct EventFacts {
  std::string name;
  std::string kind_of_core;
  bool is_probe = false;
  bool is_clock = false;
};

/// Takes each spelling apart only once. That is slow, and every run of a file repeats them.
class EventCache {
 public:
  /// The result lasts until the next call.
  const EventFacts& facts_of(std::string_view event) {
    const auto [number, is_new] = spellings_.intern(event);
    if (is_new) {
      facts_.push_back({canonical_event(event), std::string(core_pmu(event)), is_probe(event),
                        is_clock_event(event)});
    }
    return facts_[number];
  }

 private:
  Interner spellings_;
  std::vector<EventFacts> facts_;
};

}  // namespace telltale::formats
