#pragma once

#include <functional>

#include "sensors/events/event.h"

namespace telltale::sensors {

/// What became of a group of events on the calling thread. That it opens proves little: it may
/// never get its counters, and a hypervisor may offer counters that stay at zero.
struct Trial {
  enum class Outcome { kUnsupported, kStarved, kRan };

  Outcome outcome = Outcome::kUnsupported;
  std::vector<uint64_t> counts = {};  ///< For each event, if they ran.
};

/// Counts the events, of which there must be some, together while `workload` runs.
Trial try_together(
    Kernel& kernel, std::span<const Event> events, const std::function<void()>& workload = [] {});

/// Whether a timer that new tasks inherit can read counters with each sample (Linux 6.12).
bool can_read_in_inherited_samples(Kernel& kernel);

}  // namespace telltale::sensors
