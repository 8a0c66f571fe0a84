#include "export/verilog/core.h"

#include "export/names.h"
#include "export/verilog/datapath.h"
#include "integer/samples.h"

namespace telltale::exporting {
namespace {

using namespace integer;

/// Longer tables are read from files, which tools do far faster.
constexpr size_t kMostInlineEntries = 1'024;

constexpr std::string_view kOutputs = R"(
  // One result for each sample.
  output @{kind} out_valid,
  input wire out_ready,
  output @{kind} [1:0] out_verdict,  // 0: no window ended, 1: benign, 2: malicious, 3: unknown.
  output @{kind} [@{top}:0] out_log_odds,  // Of malice, signed, times @{one}.
  output @{kind} [0:0] out_alarm  // The evidence has added up to an incident: act on this.
)";

constexpr std::string_view kCore = R"(// @{heading}
`default_nettype none

module @{name} (
  input wire clk,
  input wire rst,  // Synchronous, active high.

  // A sample must stay as it is from in_valid until in_ready, which comes when the work is done.
  // A value too large for its port must be held at the port's limit, and not wrap round.
  input wire in_valid,
  output wire in_ready,
@{ports}  input wire [@{last_input}:0] in_missing,  // A bit for each value above that was not counted.
  input wire [0:0] in_last,  // With the last sample of a run; the next one starts afresh.
@{outputs});
@{body}endmodule

`default_nettype wire
)";

/// Control is a token: a block's `go` is set in the cycle before it starts, and its `done` in its
/// last cycle.
class Core {
 public:
  Core(const Job& job, std::vector<Net> inputs)
      : job_(job), program_(job.program(job.options.style)), inputs_(std::move(inputs)) {}

  std::string body() {
    const std::vector<bool> used = program_.arrays_in_use();
    for (ArrayId id = kAlarmPort + 1; id < used.size(); ++id) {
      if (used[id]) declare(id);
    }
    for (const Net& port : inputs_) module_.excuse(port.name);
    for (const char* port : {"in_missing", "in_last"}) module_.excuse(port);

    module_.on_reset(module_.reg("busy", kBit));
    module_.wire("start", kBit, "in_valid & ~busy & (~out_valid | out_ready)");
    module_.declare("assign in_ready = " + control(program_.root, "start") + ';');
    module_.on_clock("busy <= (busy | start) & ~in_ready;");
    module_.on_clock("out_valid <= in_ready | (out_valid & ~out_ready);");
    module_.on_reset({"out_valid", kBit});
    return module_.text();
  }

  std::vector<File> tables;

 private:
  /// Only an array that no write or read names an element of can be a memory.
  bool has_fixed_accesses(ArrayId id, const Block& block) const {
    const auto is_fixed = [&](TermId index) {
      return program_.terms[index].code == Code::kConstant;
    };
    const auto reads = [&](TermId of) {
      const Term& term = program_.terms[of];
      return term.code == Code::kRead && term.constant == id && is_fixed(term.operands[0]);
    };
    return std::ranges::any_of(block.terms, reads) ||
           std::ranges::any_of(
               block.writes,
               [&](const Write& one) { return one.array == id && is_fixed(one.index); }) ||
           std::ranges::any_of(block.blocks,
                               [&](const Block& inner) { return has_fixed_accesses(id, inner); });
  }

  void declare(ArrayId id) {
    const Array& array = program_.arrays[id];
    const std::string name = verilog_name(array);
    const int bits = array.range.bits();
    if (array.size == 1) {
      const Net net = module_.reg(name, array.range);
      if (array.role != Role::kMemory) module_.on_reset(net);
      return;
    }
    const bool is_registers = array.role != Role::kTable && has_fixed_accesses(id, program_.root);
    module_.declare(fmt::format("{}reg [{}:0] {} [0:{}];", is_registers ? "(* mem2reg *) " : "",
                                bits - 1, name, array.size - 1));
    if (array.role != Role::kTable) return;
    std::string entries;
    const bool is_inline = array.size <= kMostInlineEntries;
    for (size_t i = 0; i < array.size; ++i) {
      const std::string entry = literal(array.contents[i], bits);
      entries += is_inline
                     ? fmt::format("{}{}[{}] = {};", i % 3 == 0 ? "\n    " : " ", name, i, entry)
                     : entry.substr(entry.find('h') + 1) + '\n';
    }
    if (is_inline) return module_.declare("initial begin" + entries + "\n  end");
    tables.push_back({job_.file('_' + array.name + ".hex"), std::move(entries)});
    module_.declare(fmt::format("initial $readmemh(\"{}\", {});", tables.back().name, name));
  }

  /// Steps a loop's counter at `pulse`, and returns whether it is at its last value.
  std::string count(const std::string& prefix, ArrayId id, const std::string& pulse) {
    const Array& counter = program_.arrays[id];
    const int bits = counter.range.bits();
    const std::string name = verilog_name(counter);
    const Net is_last =
        module_.wire(prefix + "_last", kBit, name + " == " + literal(counter.range.high, bits));
    module_.on_clock(fmt::format("if ({0}) {1} <= {2} ? {3} : {1} + {4};", pulse, name,
                                 is_last.name, literal(0, bits), literal(1, bits)));
    return is_last.name;
  }

  std::string control_writes(const Block& block, const std::string& prefix, const std::string& go) {
    const Schedule plan = schedule(program_, block);
    const auto cycles = static_cast<int>(plan.cycles);
    module_.skip_line();
    module_.declare(fmt::format("reg [{}:0] {}_next;", cycles - 1, prefix));
    module_.on_reset(prefix + "_next", cycles);
    // The first block need not wait a cycle: its sample is there already.
    const bool starts_at_once = go == "start";
    module_.declare(fmt::format("wire [{}:0] {} = {}_next{};", cycles - 1, prefix, prefix,
                                !starts_at_once ? ""
                                : cycles == 1
                                    ? " | start"
                                    : fmt::format(" | {{{}, start}}", literal(0, cycles - 1))));
    const auto in_cycle = [&](int cycle) { return fmt::format("{}[{}]", prefix, cycle); };
    std::string again = starts_at_once ? "1'b0" : go;
    std::string done = in_cycle(cycles - 1);
    if (block.counter) {
      const std::string pulse = plan.is_pipelined ? in_cycle(0) : done;
      const std::string is_last = count(prefix, *block.counter, pulse);
      again += fmt::format(" | ({} & ~{})", pulse, is_last);
      done += " & " + (plan.is_pipelined ? '~' + in_cycle(cycles - 2) : is_last);
    }
    module_.on_clock(
        cycles == 1 ? fmt::format("{}_next <= {};", prefix, again)
                    : fmt::format("{0}_next <= {{{0}[{1}:0], {2}}};", prefix, cycles - 2, again));
    Datapath(module_, program_, plan, inputs_, prefix).write(block);
    return module_.wire(prefix + "_done", kBit, done).name;
  }

  /// Returns the block's `done`.
  std::string control(const Block& block, std::string go) {
    const std::string prefix = fmt::format("b{}", blocks_++);
    if (!block.writes.empty()) return control_writes(block, prefix, go);
    const std::string outer_go = go;
    if (block.counter || block.condition) module_.declare("wire " + (go = prefix + "_go") + ';');
    const std::string inner_go = go;
    for (const Block& inner : block.blocks) go = control(inner, go);
    if (block.counter) {
      const std::string is_last = count(prefix, *block.counter, go);
      module_.declare(fmt::format("assign {} = {} | ({} & ~{});", inner_go, outer_go, go, is_last));
      return module_.wire(prefix + "_done", kBit, go + " & " + is_last).name;
    }
    if (!block.condition) return go;
    // The block before has only just written the condition.
    const Net asks = module_.reg(prefix + "_asks", kBit);
    const std::string condition = verilog_name(program_.arrays[*block.condition]);
    module_.on_clock(fmt::format("{} <= {};", asks.name, outer_go));
    module_.on_reset(asks);
    module_.declare(fmt::format("assign {} = {} & {};", inner_go, asks.name, condition));
    return module_
        .wire(prefix + "_done", kBit, fmt::format("{} | ({} & ~{})", go, asks.name, condition))
        .name;
  }

  const Job& job_;
  const Program& program_;
  std::vector<Net> inputs_;
  Module module_;
  size_t blocks_ = 0;
};

}  // namespace

std::vector<Net> value_ports(const Model& model) {
  const std::vector<Range> ranges = ranges_of(model.words);
  std::vector<Net> ports;
  for (const std::string& name : input_identifiers(model))
    ports.push_back({"value_" + name, ranges[ports.size()]});
  return ports;
}

Blanks verilog_blanks(const Job& job) {
  return {{"name", job.options.name},
          {"heading", heading(job.model, "\n// ")},
          {"inputs", std::to_string(job.model.words.inputs.size())},
          {"last_input", std::to_string(job.model.words.inputs.size() - 1)},
          {"top", std::to_string(kLogOddsRange.bits() - 1)}};
}

std::string result_ports(const std::string& kind) {
  return fill(kOutputs, {{"kind", kind},
                         {"top", std::to_string(kLogOddsRange.bits() - 1)},
                         {"one", std::to_string(1 << kLogOddsFractionBits)}});
}

std::vector<File> verilog_core(const Job& job) {
  const std::vector<Net> ports = value_ports(job.model);
  Core core(job, ports);
  Blanks blanks = verilog_blanks(job);
  blanks.insert({{"body", core.body()}, {"outputs", result_ports("reg")}});
  for (size_t i = 0; i < ports.size(); ++i) {
    blanks["ports"] += fmt::format("  input wire [{}:0] {},  // Value {}: {}{}.\n",
                                   ports[i].bits() - 1, ports[i].name, i, input_text(job.model, i),
                                   ports[i].range.is_signed() ? ", signed" : "");
  }
  core.tables.insert(core.tables.begin(), {job.file(".v"), fill(kCore, blanks)});
  return std::move(core.tables);
}

}  // namespace telltale::exporting
