#include "code/analysis/load_patterns.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

namespace telltale::code {
namespace {

/// What a value derives from: the two marks below, and a bit for each of the first loads.
using Origins = uint64_t;
constexpr Origins kByte = Origins{1} << 63;
constexpr Origins kStride = Origins{1} << 62;
constexpr Origins kLoads = kStride - 1;
constexpr int kTrackedLoads = 62;

constexpr int64_t kCacheLineBytes = 64;
constexpr int64_t kUnrolledStrideBytes = 512;
constexpr int kCacheLineShift = 6;
/// A longer loop that advances by a cache line is unrolled, and skips nothing.
constexpr size_t kLongestWalk = 96;

bool makes_stride(const Instruction& instruction) {
  if (!instruction.has_immediate) return false;
  if (instruction.op == Op::kShiftLeft) return instruction.immediate >= kCacheLineShift;
  return (instruction.op == Op::kAdd || instruction.op == Op::kMultiply) &&
         std::abs(int64_t{instruction.immediate}) >= kCacheLineBytes &&
         instruction.immediate % kCacheLineBytes == 0;
}

bool makes_byte(const Instruction& instruction) {
  return instruction.extracts_byte ||
         (instruction.op == Op::kAnd && instruction.immediate == 0xff) ||
         (instruction.op == Op::kShiftRight && instruction.immediate == 24);
}

/// More than the sum or comparison with which a probe keeps its loads alive.
bool is_work(const Instruction& instruction) {
  const Op op = instruction.op;
  return instruction.vector || (op == Op::kMultiply && !instruction.has_immediate) ||
         op == Op::kFloat || op == Op::kRotate;
}

bool are_far_apart(const Instruction& one, const Instruction& other) {
  const int64_t distance = int64_t{one.displacement} - other.displacement;
  return distance != 0 && distance % kUnrolledStrideBytes == 0;
}

class ValueTracker {
 public:
  Origins of(Registers registers) const {
    Origins origins = 0;
    for (; registers != 0; registers &= registers - 1) {
      origins |= registers_[std::countr_zero(registers)];
    }
    return origins;
  }

  /// `load` is the instruction's own bit, if it has one.
  void execute(const Instruction& instruction, Origins load) {
    Origins value = of(instruction.reads);
    Origins& local = locals_[static_cast<uint32_t>(instruction.stack_slot) / 4 % locals_.size()];
    if (instruction.loads_data()) {
      value |= load | (of(instruction.addresses_with) & ~(kByte | kStride));
    } else if (instruction.loads) {
      value |= local;
    }
    // Ciphers and checksums also feed each look-up into the next, but through xor.
    if (instruction.op == Op::kXor) value &= kByte;
    if (makes_byte(instruction)) value |= kByte;
    if (makes_stride(instruction)) value |= kStride;

    if (instruction.stores && !instruction.stores_data()) local = value;
    for (Registers left = instruction.writes; left != 0; left &= left - 1) {
      registers_[std::countr_zero(left)] = value;
    }
  }

 private:
  std::array<Origins, 32> registers_{};
  std::array<Origins, 127> locals_{};  ///< Hashed by slot.
};

}  // namespace

LoadPatterns load_patterns(const FlowGraph& graph, const Surroundings& surroundings) {
  const bool may_walk = surroundings.in_loop && surroundings.body.size() <= kLongestWalk;
  ValueTracker values;
  LoadPatterns counts;
  int loads = 0;
  // Only the last round counts: the one before it sets up what the loop carries over.
  for (int round = surroundings.in_loop ? 2 : 1; round > 0; --round) {
    counts = {};
    loads = 0;
    for (const FlowGraph::Node node : surroundings.body) {
      const Instruction& instruction = graph[node];
      Origins load = 0;
      if (instruction.loads && instruction.memory == Memory::kComputed) {
        if (loads < kTrackedLoads) load = Origins{1} << loads;
        ++loads;
        const Origins address = values.of(instruction.addresses_with);
        if ((address & kByte) != 0) ++counts.table_lookup;
        if (may_walk && (address & load) != 0) ++counts.pointer_chase;
        if (may_walk && !instruction.vector && (address & kStride) != 0) ++counts.large_stride;
      }
      values.execute(instruction, load);
    }
  }
  const auto total = static_cast<float>(std::max(loads, 1));
  return {counts.table_lookup / total, counts.pointer_chase / total, counts.large_stride / total};
}

LoadUses load_uses(Steps steps, bool in_loop) {
  ValueTracker values;
  LoadUses uses;
  Origins moved = 0;
  Origins looked_at = 0;
  for (int round = in_loop ? 2 : 1; round > 0; --round) {
    uses = {};
    const Instruction* last_load = nullptr;
    for (const Step& step : steps) {
      const Instruction& instruction = step.instruction;
      const Origins address = values.of(instruction.addresses_with);
      const Origins operands = values.of(instruction.reads);
      looked_at |= address | operands;
      uses.worked_on |= (operands & kLoads) != 0 && is_work(instruction);
      Origins load = 0;
      if (instruction.loads_data()) {
        const bool computed = instruction.memory == Memory::kComputed;
        const bool moves = instruction.op == Op::kMove;
        if (is_work(instruction) || (moves && instruction.writes == 0)) {
          uses.worked_on |= computed;  // A global is then a constant.
        } else {
          load = Origins{1} << ((uses.computed + uses.global) % kTrackedLoads);
          ++(computed ? uses.computed : uses.global);
          if (computed && moves) moved |= load;
          uses.scattered += (in_loop && (address & kStride) != 0) ||
                            ((address & moved) != 0 && (address & kByte) == 0) ||
                            (last_load != nullptr && are_far_apart(instruction, *last_load));
          last_load = &instruction;
        }
      }
      values.execute(instruction, load);
    }
  }
  uses.discarded = std::popcount(moved & ~looked_at);
  return uses;
}

}  // namespace telltale::code
