#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// A detector as integer arithmetic: arrays, and counted loops of assignments. The reference runs
// it, and the C, BPF and Verilog writers print it, so they cannot differ in what they compute.
namespace telltale::integer {

/// All the values that something can take. No sum of two bounds overflows.
struct Range {
  static constexpr int kMostBits = 62;

  int64_t low = 0;
  int64_t high = 0;

  bool is_signed() const { return low < 0; }
  bool holds(const Range& other) const { return low <= other.low && other.high <= high; }
  Range with(const Range& other) const;
  /// In two's complement, if it is signed.
  int bits() const;

  auto operator<=>(const Range&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

inline constexpr Range kBit{0, 1};

using TermId = uint32_t;
using ArrayId = uint32_t;

enum class Code : uint8_t {
  kConstant,
  kRead,  ///< Of the array `constant`, at the operand.
  // By `constant` bits. Shifting right rounds down.
  kShiftLeft,
  kShiftRight,
  kLowBits,
  kNarrow,  ///< The operand, which is known to lie in a smaller range than its arithmetic shows.
  kNot,
  kAdd,
  kSubtract,
  kMultiply,
  kLess,
  kEqual,
  kAnd,
  kOr,
  kSelect,  ///< The second operand if the first is 1, else the third.
};

/// An expression. It is evaluated afresh in each block that uses it.
struct Term {
  Code code = Code::kConstant;
  std::array<TermId, 3> operands{};
  int64_t constant = 0;
  Range range;

  size_t arity() const {
    if (code == Code::kConstant) return 0;
    return code < Code::kAdd ? 1 : code < Code::kSelect ? 2 : 3;
  }

  auto operator<=>(const Term&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// The value of any term but a read, given its operands'.
inline int64_t apply(Code code, int64_t constant, int64_t a, int64_t b, int64_t c) {
  switch (code) {
    case Code::kShiftLeft:
      return a << constant;
    case Code::kShiftRight:
      return a >> constant;
    case Code::kLowBits:
      return a & ((int64_t{1} << constant) - 1);
    case Code::kNarrow:
      return a;
    case Code::kNot:
      return a ^ 1;
    case Code::kAdd:
      return a + b;
    case Code::kSubtract:
      return a - b;
    case Code::kMultiply:
      return a * b;
    case Code::kLess:
      return a < b;
    case Code::kEqual:
      return a == b;
    case Code::kAnd:
      return a & b;
    case Code::kOr:
      return a | b;
    case Code::kSelect:
      return a != 0 ? b : c;
    default:
      return constant;
  }
}

enum class Role : uint8_t {
  kInput,
  kOutput,
  kTable,    ///< Never written.
  kState,    ///< Starts at zero, and lasts from sample to sample.
  kMemory,   ///< What it holds before it is written never matters.
  kCounter,  ///< Of a loop.
};

struct Array {
  std::string name;  ///< An identifier in C and in Verilog.
  Role role = Role::kMemory;
  size_t size = 1;
  Range range;
  std::vector<int64_t> contents;  ///< Of a table.
};

struct Write {
  ArrayId array = 0;
  TermId index = 0;
  TermId value = 0;
  TermId guard = 0;  ///< Nothing is written where it is 0.
};

/// Either writes, which all see the arrays as they were before any of them, or blocks in order.
struct Block {
  std::vector<Write> writes;
  std::vector<TermId> terms;  ///< Those that the writes need, each after its operands.
  std::vector<Block> blocks;

  std::optional<ArrayId> counter;    ///< It runs once for each value of this.
  std::optional<ArrayId> condition;  ///< Or only if this is 1.
};

/// The first arrays of every program.
enum Port : uint8_t {
  kValuesPort,
  kMissingPort,  ///< 1 for each value that was not counted.
  kLastPort,     ///< 1 with the last sample of a run.
  kVerdictPort,  ///< An `Answer`.
  kLogOddsPort,
  kAlarmPort,
};

/// What a sample gives. It is `kWaiting` unless it ends a window.
enum class Answer : uint8_t { kWaiting, kBenign, kMalicious, kUnknown };

/// Log-odds come with this many bits after the point, and stop at ±32.
inline constexpr int kLogOddsFractionBits = 12;
inline constexpr Range kLogOddsRange{-(32 << kLogOddsFractionBits),
                                     (32 << kLogOddsFractionBits) - 1};

/// What is done for each sample.
struct Program {
  std::vector<Term> terms;
  std::vector<Array> arrays;
  std::vector<Range> inputs;  ///< Of each element of the values' port.
  Block root;

  size_t repeats(const Block& block) const {
    return block.counter ? arrays[*block.counter].range.high + 1 : 1;
  }
  /// The terms that are evaluated for a sample that ends a window.
  double work() const { return work(root); }
  double work(const Block& block) const;

  /// For each array, whether it is a port or anything reads it.
  std::vector<bool> arrays_in_use() const;
  /// Drops the writes that no output depends on, and lists each block's terms.
  void tidy();
};

}  // namespace telltale::integer
