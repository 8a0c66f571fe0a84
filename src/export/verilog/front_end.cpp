#include "export/verilog/front_end.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/random.h"
#include "export/names.h"
#include "export/verilog/core.h"

namespace telltale::exporting {
namespace {

constexpr std::string_view kFrontEnd = R"(// @{heading}
// This counts committed instructions by class, and gives the core a sample every @{period} of them.
// @{remark}
`default_nettype none

module @{name}_front_end (
  input wire clk,
  input wire rst,

  // One instruction a cycle. It waits only if a sample is due while the core is still busy.
  input wire commit_valid,
  output wire commit_ready,
  // The decoder sets a bit for each class that the instruction is of:
@{classes}  input wire [@{last_input}:0] commit_classes,
  input wire commit_last,  // With the last instruction of a run.
@{outputs});
  reg [@{period_top}:0] committed;
  reg sample_valid, sample_last;
  wire sample_taken;
  wire ends_sample = commit_last | (committed == @{period_last});
  wire commits = commit_valid & commit_ready;
  wire clears = rst | (commits & @{clears});
  assign commit_ready = ~(ends_sample & sample_valid);

  always @(posedge clk) begin
    if (sample_taken) sample_valid <= 1'b0;
    if (commits) committed <= ends_sample ? @{period_zero} : committed + @{period_one};
    if (commits & ends_sample) {sample_valid, sample_last} <= {1'b1, commit_last};
    if (rst) {sample_valid, committed} <= {1'b0, @{period_zero}};
  end
@{counters}
  @{name} core (
    .clk(clk), .rst(rst), .in_valid(sample_valid), .in_ready(sample_taken),
@{connections}    .in_missing(@{inputs}'h0), .in_last(sample_last),
    .out_valid(out_valid), .out_ready(out_ready), .out_verdict(out_verdict),
    .out_log_odds(out_log_odds), .out_alarm(out_alarm));
endmodule

`default_nettype wire
)";

constexpr std::string_view kCounter = R"(
  reg [@{top}:0] count_@{i}, sample_@{i};
  wire [@{top}:0] next_@{i} = count_@{i} + {@{top}'h0, commit_classes[@{i}] & ~&count_@{i}};
  always @(posedge clk) begin
    if (commits) count_@{i} <= next_@{i};
    if (commits & ends_sample) sample_@{i} <= next_@{i};
    if (clears) count_@{i} <= {@{top}'h0, 1'b0};
  end
)";

}  // namespace

File front_end(const Job& job) {
  const bool keeps_counting = job.model.plan.windowing.whole_run();
  const auto period = static_cast<int64_t>(job.options.front_end);
  const int period_bits = integer::Range{0, period - 1}.bits();
  Blanks blanks = verilog_blanks(job);
  blanks.insert({{"outputs", result_ports("wire")},
                 {"period", std::to_string(period)},
                 {"period_top", std::to_string(period_bits - 1)},
                 {"period_last", literal(period - 1, period_bits)},
                 {"period_zero", literal(0, period_bits)},
                 {"period_one", literal(1, period_bits)},
                 {"clears", keeps_counting ? "commit_last" : "ends_sample"},
                 {"remark", keeps_counting ? "Each holds the counts of the run so far."
                                           : "Each holds the counts since the one before."}});
  const std::vector<Net> ports = value_ports(job.model);
  for (size_t i = 0; i < ports.size(); ++i) {
    if (ports[i].range.is_signed() || job.model.words.inputs[i].fraction_bits != 0) {
      throw Error(input_text(job.model, i) + " is no count of instructions",
                  "--front-end needs a model of whole counts, by class of instruction");
    }
    blanks["classes"] += fmt::format("  //   Bit {}: {}\n", i, input_text(job.model, i));
    blanks["counters"] +=
        fill(kCounter, {{"i", std::to_string(i)}, {"top", std::to_string(ports[i].bits() - 1)}});
    blanks["connections"] += fmt::format("    .{}(sample_{}),\n", ports[i].name, i);
  }
  return {job.file("_front_end.v"), fill(kFrontEnd, blanks)};
}

std::vector<Vector> commit_vectors(const Job& job) {
  const integer::Program& program = job.program();
  integer::Machine machine(program);
  const size_t period = job.options.front_end;
  const size_t count = job.options.vectors;
  Random random(0);
  std::vector<Vector> vectors;
  while (vectors.size() < count) {
    // Short and long runs, each with a mix of its own.
    const auto length = static_cast<size_t>(std::pow(count / 4.0 + 1, random.uniform()));
    const size_t end = std::min(count, vectors.size() + length);
    std::vector<double> shares(program.inputs.size());
    for (double& share : shares) share = std::pow(random.uniform(), 3);
    std::vector<int64_t> counts(shares.size());
    for (size_t committed = 1; vectors.size() < end; ++committed) {
      Vector& commit = vectors.emplace_back(Vector{counts, vectors.size() + 1 == end});
      for (size_t i = 0; i < counts.size(); ++i)
        counts[i] += commit.values[i] = random.uniform() < shares[i];
      if (!commit.is_last && committed % period != 0) continue;
      commit.expected = machine.step(counts, commit.is_last);
      if (!job.model.plan.windowing.whole_run()) std::ranges::fill(counts, 0);
    }
  }
  return vectors;
}

}  // namespace telltale::exporting
