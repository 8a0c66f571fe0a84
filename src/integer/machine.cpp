#include "integer/machine.h"

#include <algorithm>

#include "base/error.h"

namespace telltale::integer {

Machine::Machine(const Program& program) : program_(program), terms_(program.terms.size()) {
  for (const Array& array : program.arrays) {
    const bool is_table = array.role == Role::kTable;
    arrays_.emplace_back(is_table ? 0 : array.size);
    sources_.push_back(is_table ? array.contents.data() : arrays_.back().data());
  }
}

Result Machine::step(std::span<const int64_t> values, bool is_last) {
  for (size_t i = 0; i < values.size(); ++i) {
    const Range& range = program_.inputs[i];
    const bool is_missing = values[i] == kNotCounted;
    arrays_[kMissingPort][i] = is_missing;
    arrays_[kValuesPort][i] = is_missing ? 0 : std::clamp(values[i], range.low, range.high);
  }
  arrays_[kLastPort][0] = is_last;
  run(program_.root);
  return {static_cast<Answer>(arrays_[kVerdictPort][0]), arrays_[kLogOddsPort][0],
          arrays_[kAlarmPort][0] != 0};
}

void Machine::run(const Block& block) {
  if (block.condition && arrays_[*block.condition][0] == 0) return;
  if (!block.counter) return run_once(block);
  const auto repeats = static_cast<int64_t>(program_.repeats(block));
  for (int64_t round = 0; round < repeats; ++round) {
    arrays_[*block.counter][0] = round;
    run_once(block);
  }
}

void Machine::run_once(const Block& block) {
  for (const TermId id : block.terms) {
    const auto& [code, operands, constant, range] = program_.terms[id];
    const int64_t first = terms_[operands[0]];
    const int64_t value = code == Code::kRead ? sources_[constant][first]
                                              : apply(code, constant, first, terms_[operands[1]],
                                                      terms_[operands[2]]);
    if (value < range.low || value > range.high) [[unlikely]]
      throw Error("a value of the integer model left its range", "please report this as a fault");
    terms_[id] = value;
  }
  for (const Write& write : block.writes) {
    if (terms_[write.guard] != 0) arrays_[write.array][terms_[write.index]] = terms_[write.value];
  }
  for (const Block& inner : block.blocks) run(inner);
}

}  // namespace telltale::integer
