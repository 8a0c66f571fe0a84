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

}  // namespace telltale::exporting
