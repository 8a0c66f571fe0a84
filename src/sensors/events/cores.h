#pragma once

#include "sensors/events/event.h"

// Which of a processor's cores can count an event, and under what code.

namespace telltale::sensors {

/// Whether the kernel has a driver for the cores' counters.
bool has_core_pmu(Kernel& kernel);

/// For one of perf's generic or raw codes, which mean the same on every kind of core.
std::vector<Event::Variant> variants_of_generic(Kernel& kernel, EventCode code);

/// For a code from libpfm4. Intel's hold only for the kind of core that they name.
std::vector<Event::Variant> variants_of_vendors(Kernel& kernel, EventCode code);

}  // namespace telltale::sensors
