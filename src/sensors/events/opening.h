#pragma once

#include <linux/perf_event.h>

#include "sensors/events/event.h"
#include "sensors/observations.h"

namespace telltale::sensors {

inline constexpr EventCode kTimerCode{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK};
/// Counts nothing, but can own a ring and report on processes.
inline constexpr EventCode kDummyCode{PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY};

inline constexpr Place kSelf{.tid = Place::kCallingThread};

/// When a new event begins to count.
enum class Start { kNow, kOnExec };

/// The settings that all of our events share. It reads as a value and its two times.
perf_event_attr attributes_of(EventCode code, Event::Mode mode);

/// Opens an event that every kernel has. Empty if the thread has gone or the CPU is offline;
/// otherwise a failure throws, with its fix.
Descriptor open_essential(Kernel& kernel, const perf_event_attr& attr, Place place);

/// The same, but also empty if this machine cannot count the event.
Descriptor open_if_supported(Kernel& kernel, const perf_event_attr& attr, Place place,
                             int group_fd = -1);

/// Throws if the request fails.
void control_event(Kernel& kernel, const Descriptor& event, unsigned long request,
                   uintptr_t argument = 0);

/// Whether this user may measure kernel mode.
bool may_see_kernel(Kernel& kernel);

/// Says why an event that is invisible or did not open will have no values.
Trouble uncounted(Kernel& kernel, const Event& event);

/// Says that `what` is open, but gets no hardware counter.
Trouble starved(Kernel& kernel, std::string_view what);

}  // namespace telltale::sensors
