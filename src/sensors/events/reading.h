#pragma once

#include <cstdint>

#include "sensors/observations.h"

namespace telltale::sensors {

/// How long an event wanted a counter, and how long it had one. With more events than counters
/// the kernel takes turns, and a count must be scaled up by the ratio.
struct EventTimes {
  uint64_t enabled_ns = 0;
  uint64_t running_ns = 0;

  EventTimes operator-(const EventTimes& earlier) const {
    return {enabled_ns - earlier.enabled_ns, running_ns - earlier.running_ns};
  }

  bool is_starved() const { return enabled_ns > 0 && running_ns == 0; }

  /// Both must cover the same interval: totals would spread a stall over the whole run.
  double scale(double count) const {
    if (is_starved()) return kNotCounted;
    // A task that slept throughout wanted no counter, and truly did nothing.
    return running_ns >= enabled_ns ? count : count * enabled_ns / running_ns;
  }
};

/// Positions in what `read` gives for a group.
enum GroupWord { kGroupSize, kGroupEnabled, kGroupRunning, kGroupLeader, kGroupMembers };

/// The totals of a timer's group.
struct GroupReading {
  EventTimes times;
  std::array<uint64_t, kMaxSampleEvents> members{};
};

}  // namespace telltale::sensors
