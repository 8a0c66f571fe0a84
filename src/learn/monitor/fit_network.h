#pragma once

#include "learn/monitor/options.h"
#include "learn/monitor/signatures.h"
#include "models/monitor/monitor.h"

namespace telltale {

/// Trains each program's network on mixed frames, several times over, stops each when held-out
/// frames stop improving, and keeps the best. Then sets the states' thresholds from those frames.
/// The monitor must have its plan and graphs.
void fit_networks(const Signatures& signatures, const Background& background,
                  const MonitorOptions& options, Monitor& monitor);

}  // namespace telltale
