#pragma once

#include <string_view>

#include "sensors/kernel/kernel.h"

namespace telltale::sensors {

/// An event whose name has been looked up.
struct Event {
  enum class Mode { kBoth, kUser, kKernel };

  /// Hybrid processors have a PMU for each kind of core, and so a variant for each kind or CPU.
  struct Variant {
    EventCode code;
    std::vector<int> cpus = {};  ///< Empty for all.

    /// The CPU that a task's event must name, if any.
    int only_cpu() const { return cpus.size() == 1 ? cpus.front() : Place::kAny; }
  };

  /// Null if that CPU lacks the event.
  const EventCode* code_on(int cpu) const;
  bool is_clock() const;
  bool needs_pmu() const;
  /// True of `context-switches:u` and its like, which open and then always read zero.
  bool is_invisible() const;
  /// Turns a raw count into the event's unit.
  double in_units(double count) const { return is_clock() ? count / 1e6 : count; }

  std::string name;  ///< Canonical, with the mode.
  Mode mode = Mode::kBoth;
  std::vector<Variant> variants = {};  ///< None if the processor is known to lack it.
};

/// Takes perf's generic hardware, cache and software names, `rNNN`, `GROUP:TRACEPOINT` and
/// libpfm4's names, each with an optional `:u` or `:k`. Throws for any other.
Event find_event(Kernel& kernel, std::string_view spelling, bool user_only);

/// Each event comes once, however often and under whatever names it was asked for.
std::vector<Event> find_events(Kernel& kernel, const std::vector<std::string>& spellings,
                               bool user_only);

}  // namespace telltale::sensors
