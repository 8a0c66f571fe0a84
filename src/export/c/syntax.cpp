#include "export/c/syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace telltale::exporting {

using namespace integer;

std::string c_line(size_t depth, const std::string& text) {
  return std::string(2 * depth, ' ') + text + '\n';
}

bool is_wide(const Range& range) { return !Range{-INT32_MAX, INT32_MAX}.holds(range); }

std::vector<CStatement> c_statements(const Program& program, const Block& block) {
  std::map<ArrayId, size_t> reads_left;
  for (const TermId id : block.terms) {
    if (program.terms[id].code == Code::kRead) ++reads_left[program.terms[id].constant];
  }
  std::vector<CStatement> statements;
  std::set<TermId> known;
  auto next = block.writes.begin();
  for (const TermId id : block.terms) {
    const Term& term = program.terms[id];
    if (term.code != Code::kConstant) statements.push_back({id});
    known.insert(id);
    if (term.code == Code::kRead) --reads_left[term.constant];
    while (next != block.writes.end() && reads_left[next->array] == 0 &&
           known.contains(next->index) && known.contains(next->value) &&
           known.contains(next->guard))
      statements.push_back({.write = &*next++});
  }
  return statements;
}

std::string c_formula(const Term& term, const std::string& a, const std::string& b,
                      const std::string& c) {
  const auto binary = [&](const char* sign) { return fmt::format("{} {} {}", a, sign, b); };
  switch (term.code) {
    case Code::kShiftLeft:  // C leaves the shift of a negative number undefined.
      return fmt::format("{} * {}", a, c_number(int64_t{1} << term.constant));
    case Code::kShiftRight:
      return fmt::format("{} >> {}", a, term.constant);
    case Code::kLowBits:
      return fmt::format("{} & {}", a, c_number((int64_t{1} << term.constant) - 1));
    case Code::kNot:
      return a + " ^ 1";
    case Code::kAdd:
      return binary("+");
    case Code::kSubtract:
      return binary("-");
    case Code::kMultiply:
      return binary("*");
    case Code::kLess:
      return binary("<");
    case Code::kEqual:
      return binary("==");
    case Code::kAnd:
      return binary("&");
    case Code::kOr:
      return binary("|");
    case Code::kSelect:
      return fmt::format("{} ? {} : {}", a, b, c);
    default:
      return a;
  }
}

std::string c_table(const std::string& type, const std::string& declarator,
                    std::span<const int64_t> contents) {
  std::string text = fmt::format("static const {} {} = {{", type, declarator);
  size_t column = SIZE_MAX / 2;
  for (const int64_t value : contents) {
    const std::string number = fmt::format(" {},", value);
    column += number.size();
    if (column > 96) {
      text += "\n ";
      column = number.size();
    }
    text += number;
  }
  return text + "\n};\n";
}

std::string c_type(const Range& range) {
  const unsigned bits = std::max(8U, std::bit_ceil(static_cast<unsigned>(range.bits())));
  return fmt::format("{}int{}_t", range.is_signed() || bits == 64 ? "" : "u", bits);
}

std::string c_number(int64_t value) {
  if (is_wide({value, value})) return fmt::format("INT64_C({})", value);
  return value < 0 ? fmt::format("({})", value) : std::to_string(value);
}

}  // namespace telltale::exporting
