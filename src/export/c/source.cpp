#include "export/c/source.h"

#include <fmt/format.h>

#include "export/c/body.h"
#include "export/c/syntax.h"
#include "export/names.h"
#include "export/template.h"

namespace telltale::exporting {
namespace {

constexpr std::string_view kHeader = R"(/* @{heading} */
#ifndef @{NAME}_H
#define @{NAME}_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values of a sample, in order. One beyond its range counts as the nearest within it. */
enum {
@{inputs}  @{NAME}_INPUTS
};

/* In place of a value that was not counted. It is never taken for zero. */
#define @{NAME}_MISSING INT64_MIN

enum {
  @{NAME}_WAITING, /* This sample ends no window. */
  @{NAME}_BENIGN,
  @{NAME}_MALICIOUS,
  @{NAME}_UNKNOWN /* The window lacks what the model needs. */
};

/* All zero at first. One for each stream of samples; its members are private. */
typedef struct {
@{members}} @{name}_state;

typedef struct {
  int32_t verdict;  /* On the window that this sample ends. */
  int32_t log_odds; /* Of malice, times @{one}. */
  int32_t alarm;    /* 1 if the evidence has added up to an incident: act on this. */
} @{name}_result;

/* Takes the next sample. `last` is 1 with the last of a run, and the next one starts afresh. */
void @{name}_step(@{name}_state *state, const int64_t values[@{NAME}_INPUTS], int last,
    @{name}_result *result);

#ifdef __cplusplus
}
#endif
#endif
)";

constexpr std::string_view kSource = R"(/* @{heading} */
#include "@{name}.h"

/* C leaves it to the compiler to round down when it shifts a negative number. */
typedef char @{name}_shifts_round_down[(-3 >> 1) == -2 ? 1 : -1];

@{tables}
static void take(@{name}_state *state, int input, int64_t value, int64_t least, int64_t most) {
  state->missing[input] = value == @{NAME}_MISSING;
  state->values[input] = (@{value_type})(value < least ? least : value > most ? most : value);
}

void @{name}_step(@{name}_state *state, const int64_t values[@{NAME}_INPUTS], int last,
    @{name}_result *result) {
@{takes}  state->last = last != 0;

@{statements}
  result->verdict = state->verdict;
  result->log_odds = state->log_odds;
  result->alarm = state->alarm;
}
)";

std::string upper_case(std::string text) {
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

}  // namespace

Blanks c_blanks(const Job& job) {
  return {{"name", job.options.name},
          {"NAME", upper_case(job.options.name)},
          {"heading", heading(job.model, "\n   ")},
          {"one", std::to_string(1 << integer::kLogOddsFractionBits)}};
}

std::vector<File> c_source(const Job& job) {
  const integer::Program& program = job.program();
  CBody body = c_body(program);
  Blanks blanks = c_blanks(job);
  blanks.insert({{"tables", std::move(body.tables)},
                 {"members", std::move(body.members)},
                 {"statements", std::move(body.statements)},
                 {"value_type", c_type(program.arrays[integer::kValuesPort].range)}});
  const std::vector<std::string> names = input_identifiers(job.model);
  for (size_t i = 0; i < names.size(); ++i) {
    const auto [low, high] = program.inputs[i];
    blanks["inputs"] += fmt::format("  {}_IN_{}, /* {}: {} to {} */\n", blanks["NAME"],
                                    upper_case(names[i]), input_text(job.model, i), low, high);
    blanks["takes"] += fmt::format("  take(state, {0}, values[{0}], {1}, {2});\n", i, c_number(low),
                                   c_number(high));
  }
  return {{job.file(".h"), fill(kHeader, blanks)}, {job.file(".c"), fill(kSource, blanks)}};
}

}  // namespace telltale::exporting
