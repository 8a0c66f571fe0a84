#pragma once

#include <unordered_map>
#include <unordered_set>

#include "integer/program.h"

namespace telltale::exporting {

/// In which clock cycle each part of a block of writes happens. Terms go as early as a cycle's
/// depth of logic allows.
struct Schedule {
  /// Left out are the terms that hold still until the block's last cycle: constants, registers and
  /// inputs, and any choice of their bits.
  std::unordered_map<integer::TermId, size_t> cycle_of;
  std::vector<size_t> write_cycles;
  size_t cycles = 1;

  /// A loop whose rounds start a cycle apart, and so overlap.
  bool is_pipelined = false;
  std::unordered_set<integer::TermId> varying;  ///< From round to round.
};

Schedule schedule(const integer::Program& program, const integer::Block& block);

}  // namespace telltale::exporting
