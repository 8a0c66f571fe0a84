#pragma once

#include "learn/monitor/options.h"
#include "learn/monitor/takes.h"

// Frames that suit the captures, so that nobody has to choose them.
namespace telltale {

/// The sample rate and the carrier, if there is one; no frames yet.
FramePlan plan_carrier(const Corpus& corpus);

/// Windows that overlap by half, and frames that follow each other without a gap.
FramePlan with_window(FramePlan plan, size_t window, size_t averages);

/// A window long enough to tell the slowest loop from one that is 3% slower, and frames short
/// enough to see the briefest state many times. The corpus must have its visits.
FramePlan plan_spectra(Corpus& corpus, FramePlan plan, const MonitorOptions& options);

}  // namespace telltale
