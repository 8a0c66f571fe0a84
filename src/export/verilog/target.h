#pragma once

#include "export/job.h"

namespace telltale::exporting {

/// The core, its front end if one is asked for, and for each a testbench with its vectors.
Bundle write_verilog(const Job& job);
std::string verify_verilog(const Job& job, const Bundle& bundle);

}  // namespace telltale::exporting
