#include "export/bpf/dialect.h"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <set>

#include "export/c/syntax.h"
#include "export/template.h"

namespace telltale::exporting::bpf {
namespace {

using namespace integer;

/// In terms. A block that evaluates more becomes a function, so that no jump is too far either.
constexpr size_t kMostInlineWork = 2'048;
/// Clang's time grows faster than the length of straight code, so a heavy block comes in pieces.
constexpr size_t kStatementsInPiece = 512;
/// A term that is needed for more statements than this stays off the stack.
constexpr size_t kLongestLocalLife = 24;

constexpr std::string_view kScoring = R"(@{tables}
static struct memory {
@{members}} memory;

/* No two values are 2^63 apart, so the sign of a difference compares them without a branch. */
#define LESS(a, b) (int64_t)((uint64_t)KEEP((int64_t)(a) - (b)) >> 63)
#define EQUAL(a, b) (int64_t)((uint64_t)KEEP(KEEP(((int64_t)(a) ^ (b)) & INT64_MAX) - 1) >> 63)
#define SELECT(bit, a, b) ((b) + ((int64_t)(a) - (b)) * (bit))
#define STATE volatile struct memory *const state = (void *)KEEP((int64_t)&memory)
@{functions})";

class Writer {
 public:
  explicit Writer(const Program& program) : program_(program) {}

  std::string write() {
    const std::vector<bool> used = program_.arrays_in_use();
    for (ArrayId id = 0; id < used.size(); ++id) {
      if (used[id]) declare(program_.arrays[id]);
    }
    function("score", body(program_.root, 1));
    std::string members;
    for (const TermId id : ever_stored_) members += fmt::format("  int64_t t{};\n", id);
    return fill(kScoring,
                {{"tables", tables_}, {"members", members + members_}, {"functions", functions_}});
  }

 private:
  /// Padded to a power of two, so that no masked index is out of bounds.
  void declare(const Array& array) {
    const std::string declarator = fmt::format("{}[{}]", array.name, std::bit_ceil(array.size));
    // BPF has no load that extends a sign.
    const std::string type = array.range.is_signed() ? "int64_t" : c_type(array.range);
    if (array.role == Role::kTable) {
      tables_ += c_table(type, declarator, array.contents);
    } else {
      members_ += fmt::format("  {} {};\n", type, declarator);
    }
  }

  /// Returns a call of it.
  std::string function(const std::string& name, const std::string& statements) {
    functions_ +=
        fmt::format("\nFUNCTION {}(void) {{\n  STATE;\n{}  return 0;\n}}\n", name, statements);
    return name + "();";
  }
  std::string part(const std::string& statements) {
    return function(fmt::format("score_{}", ++parts_), statements);
  }

  std::string name(TermId id) const {
    const Term& term = program_.terms[id];
    if (term.code == Code::kConstant) return c_number(term.constant);
    return fmt::format("{}t{}", stored_.contains(id) ? "state->" : "", id);
  }

  std::string element(ArrayId id, TermId index) const {
    const Array& array = program_.arrays[id];
    if (local_counters_.contains(id)) return array.name;
    const bool is_fixed = program_.terms[index].code == Code::kConstant;
    return fmt::format("{}{}[{}{}]", array.role == Role::kTable ? "" : "state->", array.name,
                       name(index),
                       is_fixed ? "" : fmt::format(" & {}", std::bit_ceil(array.size) - 1));
  }

  std::string formula(const Term& term) const {
    const std::string a = name(term.operands[0]);
    const std::string b = name(term.operands[1]);
    const std::string c = name(term.operands[2]);
    switch (term.code) {
      case Code::kRead:
        return element(term.constant, term.operands[0]);
      case Code::kLess:
        return fmt::format("LESS({}, {})", a, b);
      case Code::kEqual:
        return fmt::format("EQUAL({}, {})", a, b);
      case Code::kSelect:
        return fmt::format("SELECT({}, {}, {})", a, b, c);
      default:
        return c_formula(term, a, b, c);
    }
  }

  std::string text_of(const CStatement& statement) const {
    if (const Write* write = statement.write) {
      const std::string place = element(write->array, write->index);
      if (program_.terms[write->guard].code == Code::kConstant)
        return fmt::format("{} = {};", place, name(write->value));
      return fmt::format("{0} = SELECT({1}, {2}, {0});", place, name(write->guard),
                         name(write->value));
    }
    return fmt::format("{}{} = KEEP({});", stored_.contains(statement.term) ? "" : "const int64_t ",
                       name(statement.term), formula(program_.terms[statement.term]));
  }

  std::vector<TermId> operands_of(const CStatement& statement) const {
    if (const Write* write = statement.write) return {write->index, write->value, write->guard};
    const Term& term = program_.terms[statement.term];
    return {term.operands.begin(), term.operands.begin() + term.arity()};
  }

  void choose_stored(std::span<const CStatement> statements, size_t piece) {
    stored_.clear();
    std::map<TermId, size_t> made_at;
    for (size_t at = 0; at < statements.size(); ++at) {
      for (const TermId id : operands_of(statements[at])) {
        const auto made = made_at.find(id);
        if (made == made_at.end()) continue;
        if (at - made->second > kLongestLocalLife || at / piece != made->second / piece)
          stored_.insert(id);
      }
      if (statements[at].write == nullptr) made_at[statements[at].term] = at;
    }
    ever_stored_.insert(stored_.begin(), stored_.end());
  }

  /// One round of a block.
  std::string body(const Block& block, size_t depth) {
    const std::vector<CStatement> statements = c_statements(program_, block);
    const bool is_split = block.terms.size() > kMostInlineWork;
    const size_t piece = is_split ? kStatementsInPiece : statements.size();
    choose_stored(statements, piece);
    std::string text;
    for (size_t first = 0; first < statements.size(); first += piece) {
      std::string lines;
      for (size_t at = first; at < std::min(first + piece, statements.size()); ++at)
        lines += c_line(is_split ? 1 : depth, text_of(statements[at]));
      text += is_split ? c_line(depth, part(lines)) : lines;
    }
    for (const Block& inner : block.blocks) text += whole(inner, depth);
    return text;
  }

  std::string whole(const Block& block, size_t depth) {
    const bool is_heavy =
        (block.counter || block.condition) && program_.work(block) > kMostInlineWork;
    std::string text = c_line(depth, "{");
    if (block.condition) {
      text = c_line(depth,
                    fmt::format("if (state->{}[0]) {{", program_.arrays[*block.condition].name));
    } else if (block.counter) {
      const std::string& counter = program_.arrays[*block.counter].name;
      text = c_line(depth, "#pragma nounroll") +
             c_line(depth, fmt::format("for (int64_t {0} = 0; {0} < {1}; {0} = KEEP({0} + 1)) {{",
                                       counter, program_.repeats(block)));
      if (is_heavy) text += c_line(depth + 1, fmt::format("state->{0}[0] = {0};", counter));
      if (!is_heavy) local_counters_.insert(*block.counter);
    }
    text += is_heavy ? c_line(depth + 1, part(body(block, 1))) : body(block, depth + 1);
    if (block.counter) local_counters_.erase(*block.counter);
    return text + c_line(depth, "}");
  }

  const Program& program_;
  std::string tables_;
  std::string members_;
  std::string functions_;
  size_t parts_ = 0;
  std::set<ArrayId> local_counters_;  ///< Of the open loops, where those are light.
  std::set<TermId> stored_;           ///< The terms of the current block that are members.
  std::set<TermId> ever_stored_;
};

}  // namespace

std::string scoring_source(const Program& program) { return Writer(program).write(); }

}  // namespace telltale::exporting::bpf
