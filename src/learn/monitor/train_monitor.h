#pragma once

#include <string>
#include <vector>

#include "learn/monitor/options.h"
#include "models/monitor/monitor.h"
#include "recording/capture.h"

namespace telltale {

struct TrainedMonitor {
  Monitor monitor;
  std::vector<std::string> warnings;
};

/// Learns from benign runs of one program each.
TrainedMonitor train_monitor(const std::vector<MonitoredRun>& runs, const MonitorOptions& options);

}  // namespace telltale
