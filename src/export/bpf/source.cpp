#include "export/bpf/source.h"

#include <fmt/format.h>

#include "base/error.h"
#include "export/bpf/collection.h"
#include "export/bpf/dialect.h"
#include "export/bpf/layout.h"
#include "export/c/syntax.h"
#include "export/names.h"
#include "export/template.h"

namespace telltale::exporting::bpf {
namespace {

/// In terms, which take about a nanosecond each.
constexpr double kMostWork = 2e6;
/// Past this, unrolled code is too long for the caches and for clang's patience.
constexpr size_t kMostUnrolledTerms = 16'384;
/// A loop's terms mostly wait for tables, where unrolled ones have constants.
constexpr double kCostOfLooping = 2;

constexpr std::string_view kSource = R"(/* @{heading}

   clang -target bpf -mcpu=v3 -O2 -g -ffreestanding -c THIS_FILE
   telltale watch -m MODEL --bpf THIS_FOLDER -- COMMAND

   The inputs:
@{inputs}*/
#include <stdint.h>

#define INPUTS @{count}
#define TICKS_IN_STEP @{ticks}
#define MISSING INT64_MIN

#define SECTION(name) __attribute__((section(name), used))
/* A global function is verified once, whoever calls it. */
#define FUNCTION __attribute__((noinline)) int
#define INLINE static inline __attribute__((always_inline))
/* The compiler may neither move this value nor reason about it. It would make branches of
   arithmetic, and drop the masks that the verifier needs. */
#define KEEP(value) ({ int64_t kept = (value); asm volatile("" : "+r"(kept)); kept; })
#define EACH_INPUT(i) _Pragma("nounroll") for (int64_t i = 0; i < INPUTS; i = KEEP(i + 1))

/* Clang 14 would put small tables into a section that it does not describe to libbpf. */
#pragma clang section rodata = ".rodata"

/* The kernel lets only such a program read counters. */
char licence[] SECTION("license") = "GPL";

static uint64_t (*const bpf_ktime_get_ns)(void) = (void *)5;

@{scoring}
struct {
  int64_t step, last, verdict, log_odds, alarm, reading_ns, scoring_ns, unfollowed;
  int64_t values[INPUTS];
} report SECTION(".data.report");

@{limits}
/* Of a value that is missing, or out of its range. */
FUNCTION take_odd(uint64_t input) {
  STATE;
  if (input >= INPUTS) return 0;
  const int64_t value = report.values[input];
  state->missing[input] = value == MISSING;
  state->values[input] = value == MISSING ? 0 : value < least[input] ? least[input] : most[input];
  return 0;
}

/* Scores the report's values, and fills in the answer. */
FUNCTION judge(void) {
  STATE;
  const uint64_t start_ns = bpf_ktime_get_ns();
  EACH_INPUT(input) {
    const uint64_t value = KEEP(report.values[input]);
    state->missing[input] = 0;
    state->values[input] = value;
    if (value - least[input] > (uint64_t)(most[input] - least[input])) take_odd(input);
  }
  state->last[0] = report.last & 1;
  score();
  report.verdict = state->verdict[0];
  report.log_odds = state->log_odds[0];
  report.alarm = state->alarm[0];
  report.scoring_ns = bpf_ktime_get_ns() - start_ns;
  return 0;
}

/* For BPF_PROG_TEST_RUN, with values that the loader has put into the report. */
SECTION("raw_tp") int on_test(void *context) { return judge(); }
@{collection})";

const integer::Program& fastest_program(const Job& job) {
  const integer::Program& small = job.program(integer::Style::kSmall);
  if (small.work() > kMostWork) {
    throw Error(fmt::format("this model is too slow for the kernel: a verdict takes {:.0f} "
                            "operations in an interrupt, and the limit is {:.0f}",
                            small.work(), kMostWork),
                "train it with --for export, and fewer --counters or a shorter --window");
  }
  if (small.terms.size() > kMostUnrolledTerms) return small;
  const integer::Program& unrolled = job.program(integer::Style::kParallel);
  const bool is_faster = unrolled.terms.size() <= kMostUnrolledTerms &&
                         unrolled.work() < kCostOfLooping * small.work();
  return is_faster ? unrolled : small;
}

/// Fowler, Noll and Vo's.
uint64_t hash_of(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

}  // namespace

Source source_of(const Job& job) {
  const Model& model = job.model;
  const integer::Program& program = fastest_program(job);
  std::string inputs;
  std::vector<int64_t> least;
  std::vector<int64_t> most;
  std::vector<int64_t> fraction_bits;
  for (size_t i = 0; i < program.inputs.size(); ++i) {
    inputs += fmt::format("   {}: {}\n", i, input_text(model, i));
    least.push_back(program.inputs[i].low);
    most.push_back(program.inputs[i].high);
    fraction_bits.push_back(model.words.inputs[i].fraction_bits);
  }
  const std::string text =
      fill(kSource, {{"heading", heading(model, "\n   ")},
                     {"inputs", inputs},
                     {"count", std::to_string(least.size())},
                     {"ticks", std::to_string(kTicksInStep)},
                     {"scoring", scoring_source(program)},
                     {"limits", c_table("int64_t", "least[INPUTS]", least) +
                                    c_table("int64_t", "most[INPUTS]", most) +
                                    c_table("uint8_t", "fraction_bits[INPUTS]", fraction_bits)},
                     {"collection", std::string(collection_source())}});
  const uint64_t fingerprint = hash_of(text);
  return {fmt::format("{}\nuint64_t fingerprint SECTION(\".data.model\") = {:#x}ULL;\n", text,
                      fingerprint),
          fingerprint};
}

}  // namespace telltale::exporting::bpf
