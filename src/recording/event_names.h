#pragma once

#include <string>
#include <string_view>

namespace telltale {

/// The one name of an event: `cycles` for `cpu-cycles`, `cpu_core/cycles/` and `PAPI_TOT_CYC`.
/// Of the modifiers, only a restriction to user or kernel mode stays, as `:u` or `:k`.
std::string canonical_event(std::string_view spelling);

/// Whether a person placed this event in the code (kprobe, uprobe, SDT), so that its name and
/// presence are no evidence.
bool is_probe(std::string_view event);

}  // namespace telltale
