#include "export/verilog/testbench.h"

#include "export/tools.h"
#include "export/verilog/core.h"

namespace telltale::exporting {
namespace {

constexpr std::string_view kTestbench = R"(// Compares @{unit} with Telltale's reference:
//   $ iverilog -o test @{sources} @{unit}_tb.v && vvp test
//   $ verilator --binary --top-module @{unit}_tb @{sources} @{unit}_tb.v && obj_dir/V@{unit}_tb
// With +vcd it writes @{unit}.vcd.
// A line of the vectors holds: last, the values, verdict, log-odds and alarm, in hexadecimal.
`default_nettype none

module @{unit}_tb;
  localparam INPUTS = @{inputs};
  localparam [63:0] MISSING = 64'h8000000000000000;
  localparam [63:0] NO_ANSWER = 64'hf;
  localparam PATIENCE = 100000000;

  reg clk = 1'b0, rst = 1'b1, in_valid = 1'b0, in_last = 1'b0, out_ready = 1'b0;
  reg [64*INPUTS-1:0] values;
  reg [INPUTS-1:0] flags;
  wire in_ready, out_valid, out_alarm;
  wire [1:0] out_verdict;
  wire [@{top}:0] out_log_odds;

  @{unit} unit (
    .clk(clk), .rst(rst),
@{connections}    .out_valid(out_valid), .out_ready(out_ready), .out_verdict(out_verdict),
    .out_log_odds(out_log_odds), .out_alarm(out_alarm));

  reg [64*INPUTS-1:0] line_values;
  reg [63:0] last, value, verdict, log_odds, alarm;
  reg has_line;
  reg [31:0] noise = 32'h1;
  integer sent, checked, i, found, vectors = 0, cycles = 0, latency = 0;

  task read_line(input integer file);
    begin
      found = $fscanf(file, "%h", last);
      for (i = 0; i < INPUTS; i = i + 1) begin
        found = found + $fscanf(file, "%h", value);
        line_values[64*i +: 64] = value;
      end
      found = found + $fscanf(file, "%h %h %h", verdict, log_odds, alarm);
      has_line = found == INPUTS + 4;
    end
  endtask

  // A value beyond its port's range is held at the limit. A missing one must not matter.
  function [63:0] held(input signed [63:0] given, least, most);
    held = given == MISSING ? most : given < least ? least : given > most ? most : given;
  endfunction

  task finish(input passed);
    begin
      if (passed) $display("PASS %0d vectors, latency %0d cycles", vectors, latency);
      else $display("FAIL at vector %0d", vectors);
      $finish;
    end
  endtask

  initial begin
    sent = $fopen("@{unit}_vectors.txt", "r");
    checked = $fopen("@{unit}_vectors.txt", "r");
    if (sent == 0 || checked == 0) finish(1'b0);
    if ($test$plusargs("vcd")) begin
      $dumpfile("@{unit}.vcd");
      $dumpvars(1, unit);
    end
    forever #1 clk = ~clk;
  end

  always @(posedge clk) begin
    rst <= 1'b0;
    noise <= {noise[30:0], noise[31] ^ noise[21] ^ noise[1] ^ noise[0]};
    out_ready <= noise[3] | noise[9];

    if (!rst && (!in_valid || in_ready)) begin
      has_line = 1'b0;
      if (noise[5] | noise[14] | noise[20]) read_line(sent);
      in_valid <= has_line;
      in_last <= last[0];
@{drive}    end

    if (!rst && out_valid && out_ready) begin
      verdict = NO_ANSWER;
      has_line = 1'b1;
      while (has_line && verdict == NO_ANSWER) begin
        read_line(checked);
        vectors = vectors + 1;
      end
      if (!has_line || out_verdict !== verdict[1:0] || out_log_odds !== log_odds[@{top}:0] ||
          out_alarm !== alarm[0]) finish(1'b0);
      else if (vectors == @{vectors}) finish(1'b1);
    end

    // Cycles in which an earlier result waits to be taken do not count.
    if (!in_valid || !out_valid || out_ready) cycles = cycles + 1;
    if (in_valid && in_ready && cycles > latency) latency = cycles;
    if (in_valid ? in_ready : !$feof(sent)) cycles = 0;
    if (cycles > PATIENCE) finish(1'b0);
  end
endmodule

`default_nettype wire
)";

}  // namespace

File testbench(const Job& job, Unit tested, size_t vectors) {
  const bool of_front_end = tested == Unit::kFrontEnd;
  const std::string unit = job.file(of_front_end ? "_front_end" : "");
  Blanks blanks = verilog_blanks(job);
  blanks.insert({{"unit", unit},
                 {"vectors", std::to_string(vectors)},
                 {"sources", job.file(".v") + (of_front_end ? ' ' + unit + ".v" : "")}});
  std::string& connections = blanks["connections"] =
      of_front_end ? "    .commit_valid(in_valid), .commit_ready(in_ready), "
                     ".commit_classes(flags), .commit_last(in_last),\n"
                   : "    .in_valid(in_valid), .in_ready(in_ready), .in_missing(flags), "
                     ".in_last(in_last),\n";
  const std::vector<Net> ports = value_ports(job.model);
  for (size_t i = 0; i < ports.size(); ++i) {
    const std::string given = fmt::format("line_values[{} +: 64]", 64 * i);
    blanks["drive"] +=
        fmt::format("      flags[{}] <= {} == {};\n", i, given, of_front_end ? "64'h1" : "MISSING");
    if (of_front_end) continue;
    blanks["drive"] +=
        fmt::format("      values[{} +: 64] <= held({}, {}, {});\n", 64 * i, given,
                    literal(ports[i].range.low, 64), literal(ports[i].range.high, 64));
    connections +=
        fmt::format("    .{}(values[{} +: {}]),\n", ports[i].name, 64 * i, ports[i].bits());
  }
  return {unit + "_tb.v", fill(kTestbench, blanks)};
}

size_t latency_in(const std::string& printed, size_t vectors) {
  constexpr std::string_view kLabel = " vectors, latency ";
  require_pass(printed, vectors);
  return std::stoull(printed.substr(printed.find(kLabel) + kLabel.size()));
}

}  // namespace telltale::exporting
