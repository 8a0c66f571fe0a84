#include "code/analysis/boundaries.h"

#include <algorithm>

namespace telltale::code {
namespace {

constexpr uint64_t kLongestInstruction = 15;
constexpr uint64_t kSettlingBytes = 12;
/// Further than this, a jump is taken for a tail call.
constexpr uint64_t kLongestLocalJump = 1024;
constexpr uint64_t kLookAhead = 768;

}  // namespace

std::vector<Instruction> run_up_to(Disassembler& disassembler, const Excerpt& code,
                                   uint64_t address, uint64_t distance, uint64_t function_start) {
  const Range before =
      Range::around(address, distance, 0).within(code.range()).within({function_start, address});
  std::vector<Instruction> run;
  for (uint64_t start = before.start;
       start < before.end && start - before.start < kLongestInstruction; ++start) {
    const uint64_t trusted_from = start == function_start ? start : start + kSettlingBytes;
    uint64_t next = start;
    while (next < address) {
      const auto instruction = disassembler.at(code, next);
      if (!instruction) break;
      if (next >= trusted_from || instruction->end() == address) run.push_back(*instruction);
      if (!instruction->falls_through()) run.clear();
      next = instruction->end();
    }
    if (next == address) break;
    run.clear();
  }
  return run;
}

Range guess_function(Disassembler& disassembler, const Excerpt& code, uint64_t from,
                     uint64_t address) {
  const uint64_t stop = Range::around(address, 0, kLookAhead).within(code.range()).end;
  uint64_t start = from;
  uint64_t furthest_target = 0;
  bool after_exit = false;
  for (uint64_t next = from; next < stop;) {
    const Instruction instruction =
        disassembler.at(code, next).value_or(Instruction{.address = next, .length = 1});
    const bool straddles = next < address && instruction.end() > address;
    next = straddles ? address : instruction.end();
    if (instruction.op == Op::kPadding) {
      if (instruction.address == start && next <= address) start = next;
      continue;
    }
    if (instruction.is_branch_or_jump() && instruction.target - next < kLongestLocalJump) {
      furthest_target = std::max(furthest_target, instruction.target);
    }
    // A lone call behind a return reports a failure, such as a smashed stack, and never comes back.
    const bool exits = !instruction.falls_through() || (after_exit && instruction.op == Op::kCall);
    after_exit = exits;
    if (!exits || furthest_target >= next) continue;
    if (next > address) return {start, next};
    start = next;
  }
  return {start, std::max(stop, start)};
}

}  // namespace telltale::code
