#include "export/verilog/cost.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "export/vectors.h"
#include "export/verilog/core.h"
#include "export/verilog/netlist.h"
#include "export/verilog/simulators.h"
#include "export/verilog/testbench.h"
#include "formats/read.h"
#include "recording/trace.h"

namespace telltale::exporting {
namespace {

constexpr size_t kMostWindows = 100;
constexpr double kMostWork = 2e6;

Tool yosys() { return {"yosys", "yosys"}; }

/// From one clock edge to the next, so glitches do not count.
double toggles_in(const Recording& dump) {
  double toggles = 0;
  for (const TraceSignal& signal : dump.trace()->signals) {
    std::vector<uint64_t> before;
    signal.values.each_stretch(0, dump.row_count(), [&](size_t, size_t, Words value) {
      for (size_t i = 0; i < std::min(before.size(), value.size()); ++i)
        toggles += std::popcount(before[i] ^ value[i]);
      before.assign(value.begin(), value.end());
      return true;
    });
  }
  return toggles;
}

/// Usual samples, as one run, so that windows are full.
std::vector<Vector> usual_run(const Job& job) {
  const integer::Program& program = job.program();
  const Windowing& windowing = job.model.plan.windowing;
  const auto windows =
      std::clamp<size_t>(std::llround(kMostWork / program.work()), 1, kMostWindows);
  const size_t hop = std::max<size_t>(windowing.hop, 1);
  std::vector<Vector> run = usual_vectors(job, std::max(windows * hop, windowing.steps));
  integer::Machine machine(program);
  for (Vector& vector : run) {
    vector.is_last = windowing.whole_run();
    vector.expected = machine.step(vector.values, vector.is_last);
  }
  return run;
}

}  // namespace

void require_cost_tools() {
  yosys().require();
  icarus().require();
}

HardwareCost hardware_cost(const Job& job) {
  const std::string& name = job.options.name;
  const std::vector<Vector> run = usual_run(job);
  std::vector<File> files = verilog_core(job);
  files.push_back(testbench(job, Unit::kCore, run.size()));
  files.push_back(vectors_file(name, run));
  const Workshop workshop(files);

  workshop.run(yosys(),
               {"-q", "-p",
                fmt::format("read_verilog {0}.v; synth_xilinx -family xc7 -top {0} -flatten "
                            "-nobram -noiopad -noclkbuf; write_json netlist.json",
                            name)});
  HardwareCost cost = measure_netlist(workshop.read("netlist.json"), name);
  cost.cycles = latency_in(simulate_in_icarus(job, workshop, name, true), run.size());
  const auto verdicts = std::ranges::count_if(run, &Vector::ends_window);
  const Reading dump =
      read_recordings(workshop.path(name + ".vcd"), {.signals = {"*"}, .clock = "clk"});
  cost.toggles = toggles_in(dump.runs[0]) / static_cast<double>(verdicts);
  return cost;
}

}  // namespace telltale::exporting
