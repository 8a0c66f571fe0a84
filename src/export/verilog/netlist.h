#pragma once

#include <string>

#include "evaluate/hardware_cost.h"

namespace telltale::exporting {

/// The area and depth of a module in Yosys's JSON, once mapped to Xilinx 7-series cells.
HardwareCost measure_netlist(const std::string& json, const std::string& module);

}  // namespace telltale::exporting
