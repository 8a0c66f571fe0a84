#pragma once

#include <string>

#include "learn/monitor/options.h"
#include "recording/channel.h"
#include "simulate/simulation.h"

namespace telltale {

/// The part of the command line that is about signals and states.
struct SignalArguments {
  double sample_rate_hz = kMissing;
  size_t channel = 1;
  MonitorOptions monitor;
  std::string graph;
  std::string save_graph;
  SimulationOptions simulation;
};

}  // namespace telltale
