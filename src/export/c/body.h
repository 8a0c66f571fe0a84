#pragma once

#include <string>

#include "integer/program.h"

namespace telltale::exporting {

/// The parts of a C function that runs a program once. Its ports, and all that it remembers, are
/// members of `*state`.
struct CBody {
  std::string tables;
  std::string members;
  std::string statements;
};

CBody c_body(const integer::Program& program);

/// The smallest that holds the range.
std::string c_type(const integer::Range& range);

/// As C spells it, whatever its size.
std::string c_number(int64_t value);

}  // namespace telltale::exporting
