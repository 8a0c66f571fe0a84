#pragma once

#include "learn/monitor/options.h"
#include "learn/monitor/takes.h"
#include "models/monitor/monitor.h"

// The two ways to score states. Each gives a monitor that lacks only its patiences, and leaves the
// corpus with that monitor's frames. `to_discover` marks the programs that have no annotations.
namespace telltale {

/// Nothing if too few of the states have spectral lines; with `needs_all`, if any has none.
std::optional<Monitor> learn_spectra(Corpus& corpus, const std::vector<bool>& to_discover,
                                     bool needs_all, const MonitorOptions& options);

/// For a signal's levels, and for counts.
Monitor learn_profiles(Corpus& corpus, const std::vector<bool>& to_discover,
                       const MonitorOptions& options);

}  // namespace telltale
