#pragma once

#include <string>

#include "integer/program.h"

// An integer program as C that the kernel's verifier accepts.
//
// The verifier follows every path, knows none of our ranges, and allows 512 bytes of stack. So
// nothing branches on data, every index is masked, whatever lives long lives in a map, and each
// heavy block is a global function, which is verified once however often it runs.
namespace telltale::exporting::bpf {

/// Defines `score()`, which runs the program once, and `memory`, which holds its arrays. The text
/// before it must define `KEEP` and `FUNCTION`.
std::string scoring_source(const integer::Program& program);

}  // namespace telltale::exporting::bpf
