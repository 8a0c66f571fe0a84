#pragma once

#include "code/analysis/trace.h"

namespace telltale::code {

/// What a trace measures. A measurement is two different readings of the time, of which the first
/// always leads to the second. A reading met again round a loop, or a deadline check, is none.
struct Probes {
  bool timed_flush = false;  ///< Of lines that were not just written.
  bool timed_load = false;
  bool timed_walk = false;  ///< Of any length, so it may be a memory benchmark.
  /// A timed flush; or a timed load that is fenced, or has a flush or a walk to empty the cache.
  bool cache_probe = false;
  bool outside_callees = false;  ///< One of these is the work of the traced function itself.
};

Probes find_probes(Steps trace);

/// Whether a loop flushes, reads the time or walks. Any other is no part of its caller's probe.
bool may_serve_probe(Steps loop);

}  // namespace telltale::code
