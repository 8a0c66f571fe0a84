#pragma once

#include <string>
#include <string_view>

namespace telltale {

/// The one name of an event: `cycles` for `cpu-cycles`, `cpu_core/cycles/` and `PAPI_TOT_CYC`.
/// Of the modifiers, only a restriction to user or kernel mode stays, as `:u` or `:k`; after a
/// closing slash it has no colon, as in perf (`msr/tsc/u`). Other names keep their spelling.
std::string canonical_event(std::string_view spelling);

/// Whether this spells one of the events that perf names alike on all processors.
bool is_known_event(std::string_view spelling);

/// Whether this spells `task-clock` or `cpu-clock`, which count time.
bool is_clock_event(std::string_view spelling);

/// The kind of core that the spelling names (`cpu_atom` in `cpu_atom/cycles/`), or empty.
std::string_view core_pmu(std::string_view spelling);

/// Whether a person placed this event in the code (kprobe, uprobe, SDT), so that its name and
/// presence are no evidence.
bool is_probe(std::string_view event);

}  // namespace telltale
