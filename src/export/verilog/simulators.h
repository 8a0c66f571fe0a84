#pragma once

#include <string>

#include "export/job.h"
#include "export/tools.h"

// Each runs the testbench of `unit`, the core or its front end, and returns what that printed.
namespace telltale::exporting {

inline Tool icarus() { return {"iverilog", "iverilog"}; }
inline Tool verilator() { return {"verilator", "verilator"}; }

std::string simulate_in_icarus(const Job& job, const Workshop& workshop, const std::string& unit,
                               bool writes_vcd = false);
std::string simulate_in_verilator(const Job& job, const Workshop& workshop,
                                  const std::string& unit);

}  // namespace telltale::exporting
