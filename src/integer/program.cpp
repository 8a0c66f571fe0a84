#include "integer/program.h"

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace telltale::integer {
namespace {

void list_terms(const Program& program, TermId id, std::unordered_set<TermId>& listed,
                std::vector<TermId>& order) {
  if (!listed.insert(id).second) return;
  const Term& term = program.terms[id];
  for (size_t i = 0; i < term.arity(); ++i) list_terms(program, term.operands[i], listed, order);
  order.push_back(id);
}

/// Returns whether it dropped a write.
bool keep_writes_to(const std::vector<bool>& wanted, const Program& program, Block& block) {
  bool dropped =
      std::erase_if(block.writes, [&](const Write& write) { return !wanted[write.array]; }) > 0;
  std::unordered_set<TermId> listed;
  block.terms.clear();
  for (const Write& write : block.writes) {
    for (const TermId id : {write.index, write.value, write.guard})
      list_terms(program, id, listed, block.terms);
  }
  for (Block& inner : block.blocks) dropped |= keep_writes_to(wanted, program, inner);
  std::erase_if(block.blocks,
                [](const Block& inner) { return inner.writes.empty() && inner.blocks.empty(); });
  return dropped;
}

void mark_read(const Program& program, const Block& block, std::vector<bool>& read) {
  for (const auto& control : {block.counter, block.condition}) {
    if (control) read[*control] = true;
  }
  for (const TermId id : block.terms) {
    if (program.terms[id].code == Code::kRead) read[program.terms[id].constant] = true;
  }
  for (const Block& inner : block.blocks) mark_read(program, inner, read);
}

}  // namespace

Range Range::with(const Range& other) const {
  return {std::min(low, other.low), std::max(high, other.high)};
}

int Range::bits() const {
  const auto width = [](int64_t value) {
    return static_cast<int>(std::bit_width(static_cast<uint64_t>(value < 0 ? ~value : value)));
  };
  return std::max(1, std::max(width(low), width(high)) + is_signed());
}

double Program::work(const Block& block) const {
  auto once = static_cast<double>(block.terms.size());
  for (const Block& inner : block.blocks) once += work(inner);
  return once * static_cast<double>(repeats(block));
}

std::vector<bool> Program::arrays_in_use() const {
  std::vector<bool> used(arrays.size());
  std::fill_n(used.begin(), kAlarmPort + 1, true);
  mark_read(*this, root, used);
  return used;
}

void Program::tidy() {
  keep_writes_to(std::vector<bool>(arrays.size(), true), *this, root);
  while (keep_writes_to(arrays_in_use(), *this, root)) {
  }
}

}  // namespace telltale::integer
