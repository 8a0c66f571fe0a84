#pragma once

#include "evaluate/hardware_cost.h"
#include "export/job.h"

namespace telltale::exporting {

/// Throws now, before long work, if Yosys or Icarus Verilog is missing.
void require_cost_tools();

/// Synthesizes the core with Yosys, and simulates a few of its windows.
HardwareCost hardware_cost(const Job& job);

}  // namespace telltale::exporting
