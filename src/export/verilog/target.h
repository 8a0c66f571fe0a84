#pragma once

#include "export/tools.h"

namespace telltale::exporting {

/// The core, its front end if one is asked for, and for each a testbench with its vectors.
Bundle write_verilog(const Job& job);
std::string verify_verilog(const Job& job, const Bundle& bundle);

inline Tool icarus() { return {"iverilog", "iverilog"}; }

/// Runs the testbench of `unit` in Icarus Verilog, and returns its report.
std::string simulate_in_icarus(const Job& job, const Workshop& workshop, const std::string& unit,
                               bool writes_vcd = false);

}  // namespace telltale::exporting
