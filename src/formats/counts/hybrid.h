#pragma once

#include <span>

#include "formats/counts/count.h"

// A hybrid processor counts an event once for each kind of core. Across a whole system these
// counts add up. For a task they do not: perf scales each one to the whole run, as if the task
// had never left that kind of core, so their mean by running time is the count.
namespace telltale::formats {

/// One event's figures on each kind of core where it was counted.
double combine_kinds_of_core(std::span<const Figures> kinds, Scope scope);

/// For layouts that do not say. `clock_ns` is how long a clock event ran in the same row, if any.
Scope guess_scope(std::span<const Figures> kinds, double clock_ns);

}  // namespace telltale::formats
