#include "export/c/body.h"

#include <fmt/format.h>

#include "export/c/syntax.h"

namespace telltale::exporting {
namespace {

using namespace integer;

const char* working_type(const Range& range) { return is_wide(range) ? "int64_t" : "int32_t"; }

/// Locals can stay in registers.
bool is_local(const Array& array) {
  return array.role == Role::kCounter || (array.role == Role::kMemory && array.size == 1);
}

class Writer {
 public:
  explicit Writer(const Program& program) : program_(program) {}

  CBody write() {
    const std::vector<bool> used = program_.arrays_in_use();
    for (ArrayId id = 0; id < used.size(); ++id) {
      if (used[id]) declare(id);
    }
    for (const Block& block : program_.root.blocks) write(block, 1);
    return std::move(body_);
  }

 private:
  void line(size_t depth, const std::string& text) { body_.statements += c_line(depth, text); }

  bool is_indexed(ArrayId id) const { return program_.arrays[id].size > 1 || id <= kMissingPort; }

  void declare(ArrayId id) {
    const Array& array = program_.arrays[id];
    const std::string size = is_indexed(id) ? fmt::format("[{}]", array.size) : "";
    if (is_local(array)) {
      return line(1, fmt::format("{} {} = 0;", working_type(array.range), array.name));
    }
    if (array.role != Role::kTable) {
      body_.members += fmt::format("  {} {}{};\n", c_type(array.range), array.name, size);
      return;
    }
    body_.tables += c_table(c_type(array.range), array.name + size, array.contents);
  }

  std::string name(TermId id) const {
    const Term& term = program_.terms[id];
    return term.code == Code::kConstant ? c_number(term.constant) : fmt::format("t{}", id);
  }

  std::string element(ArrayId id, TermId index) const {
    const Array& array = program_.arrays[id];
    const bool is_member = !is_local(array) && array.role != Role::kTable;
    return (is_member ? "state->" : "") + array.name +
           (is_indexed(id) ? '[' + name(index) + ']' : "");
  }

  std::string formula(const Term& term) const {
    if (term.code == Code::kRead) return element(term.constant, term.operands[0]);
    // C works in the type of the operands, which may be too narrow for the result.
    const bool widens = is_wide(term.range) && !is_wide(program_.terms[term.operands[0]].range);
    return c_formula(term, (widens ? "(int64_t)" : "") + name(term.operands[0]),
                     name(term.operands[1]), name(term.operands[2]));
  }

  void assign(const Write& write, size_t depth) {
    const Array& array = program_.arrays[write.array];
    const bool is_guarded = program_.terms[write.guard].code != Code::kConstant;
    line(depth, fmt::format("{}{} = ({}){};", is_guarded ? "if (" + name(write.guard) + ") " : "",
                            element(write.array, write.index),
                            is_local(array) ? working_type(array.range) : c_type(array.range),
                            name(write.value)));
  }

  void write(const Block& block, size_t depth) {
    if (block.counter) {
      line(depth, fmt::format("for ({0} = 0; {0} < {1}; ++{0}) {{",
                              program_.arrays[*block.counter].name, program_.repeats(block)));
    } else {
      line(depth, block.condition ? "if (" + program_.arrays[*block.condition].name + ") {" : "{");
    }
    for (const auto& [id, assignment] : c_statements(program_, block)) {
      if (assignment != nullptr) {
        assign(*assignment, depth + 1);
        continue;
      }
      const Term& term = program_.terms[id];
      line(depth + 1, fmt::format("const {0} {1} = ({0})({2});", working_type(term.range), name(id),
                                  formula(term)));
    }
    for (const Block& inner : block.blocks) write(inner, depth + 1);
    line(depth, "}");
  }

  const Program& program_;
  CBody body_;
};

}  // namespace

CBody c_body(const Program& program) { return Writer(program).write(); }

}  // namespace telltale::exporting
