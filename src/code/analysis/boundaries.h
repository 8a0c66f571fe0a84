#pragma once

#include <cstdint>
#include <vector>

#include "code/analysis/disassembler.h"

namespace telltale::code {

/// The instructions that fall through to the one at `address`, from at most `distance` bytes back.
/// Where that is not `function_start`, x86 decoding may begin misaligned. It soon falls into step,
/// so the first instructions are dropped.
std::vector<Instruction> run_up_to(Disassembler& disassembler, const Excerpt& code,
                                   uint64_t address, uint64_t distance, uint64_t function_start);

/// Guesses the function round `address` where no unwind table says, decoding from `from`. A
/// function ends where control does not fall through, and no branch so far leads further.
Range guess_function(Disassembler& disassembler, const Excerpt& code, uint64_t from,
                     uint64_t address);

}  // namespace telltale::code
