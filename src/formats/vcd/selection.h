#pragma once

#include <string>
#include <vector>

#include "formats/vcd/header.h"

namespace telltale::formats {

/// The variables that share their wires, and so make one signal.
struct VcdSignal {
  const VcdVariable* variable;  ///< The outermost of those that were asked for.
  std::vector<std::string> aliases;
};

struct VcdSelection {
  std::vector<VcdSignal> signals;
  const VcdVariable* clock = nullptr;
};

/// Follows `ReadOptions::signals` and `clock`. The header must outlive the result.
VcdSelection select_variables(const ReadJob& job, const VcdHeader& header);

}  // namespace telltale::formats
