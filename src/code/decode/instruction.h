#pragma once

#include <cstdint>

namespace telltale::code {

/// What an instruction does, apart from touching memory.
enum class Op : uint8_t {
  kOther,
  kMove,
  kCompare,
  kAdd,  ///< Also subtraction and address arithmetic.
  kMultiply,
  kRotate,
  kShiftLeft,
  kShiftRight,
  kXor,
  kAnd,
  kLogic,  ///< Bitwise, other than the two above.
  kFloat,
  kAes,
  kSha,
  kCarrylessMultiply,
  kFlush,
  kTimer,
  kFence,
  kSystemCall,
  kBranch,  ///< Conditional.
  kJump,
  kCall,
  kReturn,
  kTrap,
  kPadding,
};

/// Where an instruction's memory operand lies.
enum class Memory : uint8_t {
  kNone,
  kStack,     ///< A local variable.
  kGlobal,    ///< At a fixed address.
  kComputed,  ///< Behind a pointer or an index.
};

/// General-purpose registers, a bit each.
using Registers = uint32_t;

/// An instruction of any architecture, as far as the analysis cares.
struct Instruction {
  uint64_t address = 0;
  uint64_t target = 0;   ///< Of a direct branch, jump or call; else 0.
  uint64_t pointer = 0;  ///< The fixed address from which a jump or call loads its target; else 0.
  int32_t immediate = 0;
  int32_t stack_slot = 0;    ///< Tells local variables apart.
  int32_t displacement = 0;  ///< Of any other memory operand, on x86.
  Registers reads = 0;       ///< For their values.
  Registers addresses_with = 0;
  Registers writes = 0;
  int16_t frees_stack = 0;  ///< Bytes that it adds to the stack pointer, on x86.
  uint8_t length = 0;
  Op op = Op::kOther;
  Memory memory = Memory::kNone;
  bool loads = false;
  bool stores = false;
  bool vector = false;
  bool has_immediate = false;
  bool extracts_byte = false;
  bool leaves_frame = false;  ///< It goes back to the frame record, as before a return.

  uint64_t end() const { return address + length; }
  bool falls_through() const { return op != Op::kJump && op != Op::kReturn && op != Op::kTrap; }
  bool is_branch_or_jump() const { return op == Op::kBranch || op == Op::kJump; }
  bool loads_data() const { return loads && memory != Memory::kStack; }
  bool stores_data() const { return stores && memory != Memory::kStack; }

  /// Compilers clear a register by subtracting or xoring it with itself, which is no arithmetic.
  void become_move_of_zero() {
    op = Op::kMove;
    reads = 0;
    immediate = 0;
    has_immediate = true;
  }
};

}  // namespace telltale::code
