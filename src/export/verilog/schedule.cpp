#include "export/verilog/schedule.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

namespace telltale::exporting {
namespace {

using namespace integer;

/// In levels of six-input LUTs, as estimated below. A carry chain or a multiplier counts for the
/// time that it takes.
constexpr double kLevelsInCycle = 9;

bool is_wiring(Code code) { return code >= Code::kShiftLeft && code <= Code::kNarrow; }

double levels_of(const Program& program, const Term& term) {
  const Term& first = program.terms[term.operands[0]];
  const Term& second = program.terms[term.operands[1]];
  const double bits = std::max(first.range.bits(), second.range.bits());
  switch (term.code) {
    case Code::kRead: {
      const Array& array = program.arrays[term.constant];
      const double index_bits = std::log2(array.size);
      return std::max(1.0, array.role == Role::kTable ? index_bits / 2 - 1.5 : index_bits / 2);
    }
    case Code::kAdd:
    case Code::kSubtract:
      return 2;
    case Code::kMultiply:
      return 5;
    case Code::kLess:
      if (second.code == Code::kConstant && second.constant == 0) return 0;
      [[fallthrough]];
    case Code::kEqual:
      return std::ceil(std::log(bits + 1) / std::log(6));
    case Code::kAnd:
    case Code::kOr:
      return 0.4;
    case Code::kSelect:
      return 0.6;
    default:
      return 0;
  }
}

class Scheduler {
 public:
  Scheduler(const Program& program, const Block& block) : program_(program), block_(block) {
    std::set<ArrayId> read;
    for (const TermId id : block.terms) {
      if (term(id).code == Code::kRead) read.insert(term(id).constant);
    }
    for (const Write& write : block.writes) {
      if (read.contains(write.array)) updated_.insert(write.array);
    }
  }

  /// No term reads what the block writes before the cycle `updates_from`.
  Schedule place(size_t updates_from) {
    Schedule result;
    std::unordered_map<TermId, double> ends;  // In levels, counted through the cycles.
    for (const TermId id : block_.terms) {
      const Term& one = term(id);
      double start = 0;
      bool is_placed = is_counter(id);
      if (is_placed) result.varying.insert(id);
      for (size_t i = 0; i < one.arity(); ++i) {
        start = std::max(start, ends[one.operands[i]]);
        is_placed |= result.cycle_of.contains(one.operands[i]);
        if (result.varying.contains(one.operands[i])) result.varying.insert(id);
      }
      if (is_carried(id)) {
        start = std::max(start, static_cast<double>(updates_from) * kLevelsInCycle + kSliver);
        result.varying.insert(id);
      }
      const bool is_fixed_read =
          one.code == Code::kRead && term(one.operands[0]).code == Code::kConstant;
      const double levels = is_fixed_read ? 0 : levels_of(program_, one);
      ends[id] = start + levels;
      if (!is_placed && (one.code == Code::kConstant || is_fixed_read || is_wiring(one.code)))
        continue;
      size_t cycle = cycle_at(start);
      if (cycle_at(ends[id]) > cycle)
        ends[id] = static_cast<double>(++cycle) * kLevelsInCycle + std::min(levels, kLevelsInCycle);
      result.cycle_of[id] = cycle;
      result.cycles = std::max(result.cycles, cycle + 1);
    }
    for (const Write& write : block_.writes) {
      const double ready = std::max({ends[write.index], ends[write.value], ends[write.guard]});
      result.write_cycles.push_back(updated_.contains(write.array) ? result.cycles - 1
                                                                   : cycle_at(ready));
    }
    return result;
  }

 private:
  static constexpr double kSliver = 1e-3;

  const Term& term(TermId id) const { return program_.terms[id]; }
  static size_t cycle_at(double levels) {
    return static_cast<size_t>(std::max(0.0, levels - kSliver / 2) / kLevelsInCycle);
  }

  bool is_counter(TermId id) const {
    return term(id).code == Code::kRead && block_.counter == term(id).constant;
  }

  /// Whether it reads what an earlier round may have written.
  bool is_carried(TermId id) const {
    const Term& read = term(id);
    if (read.code != Code::kRead || !updated_.contains(read.constant)) return false;
    const auto is_own_element = [&](const Write& write) {
      return write.array != read.constant || write.index == read.operands[0];
    };
    return !is_counter(read.operands[0]) || !std::ranges::all_of(block_.writes, is_own_element);
  }

  const Program& program_;
  const Block& block_;
  std::set<ArrayId> updated_;  ///< Both read and written.
};

}  // namespace

Schedule schedule(const Program& program, const Block& block) {
  Scheduler scheduler(program, block);
  Schedule plain = scheduler.place(0);
  if (!block.counter || plain.cycles == 1) return plain;
  // Rounds may overlap if each reads and writes what it carries over within its last cycle.
  for (const size_t cycles : {plain.cycles, plain.cycles + 1}) {
    Schedule overlapped = scheduler.place(cycles - 1);
    overlapped.is_pipelined = true;
    if (overlapped.cycles == cycles) return overlapped;
  }
  return plain;
}

}  // namespace telltale::exporting
