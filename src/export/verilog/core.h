#pragma once

#include "export/job.h"
#include "export/template.h"
#include "export/verilog/net.h"

namespace telltale::exporting {

/// The ports of a sample's values.
std::vector<Net> value_ports(const Model& model);

/// `name`, `heading`, `inputs` (their number), `last_input`, and `top`: the highest bit of the
/// log-odds.
Blanks verilog_blanks(const Job& job);

/// The last ports of a module. `kind` is "reg" or "wire".
std::string result_ports(const std::string& kind);

/// NAME.v, and a file for each large table. The core takes one sample at a time, and works on it
/// where it lies: the source holds it until `in_ready`, so it is never copied.
std::vector<File> verilog_core(const Job& job);

}  // namespace telltale::exporting
