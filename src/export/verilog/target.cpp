#include "export/verilog/target.h"

#include "export/verilog/core.h"
#include "export/verilog/front_end.h"
#include "export/verilog/testbench.h"

namespace telltale::exporting {
namespace {

/// Verilator takes some seconds to compile, and then runs a hundred times as fast.
constexpr double kMostWorkForIcarus = 3e6;

Tool verilator() { return {"verilator", "verilator"}; }

std::vector<std::string> with_sources(std::vector<std::string> arguments, const Job& job,
                                      const std::string& unit) {
  arguments.push_back(job.file(".v"));
  if (unit != job.options.name) arguments.push_back(unit + ".v");
  arguments.push_back(unit + "_tb.v");
  return arguments;
}

std::string simulate_in_verilator(const Job& job, const Workshop& workshop,
                                  const std::string& unit) {
  workshop.run(verilator(),
               with_sources({"--binary", "-j", "0", "--x-assign", "unique", "-o", "test", "--Mdir",
                             unit + "_model", "--top-module", unit + "_tb"},
                            job, unit));
  // What is not reset starts at random.
  return workshop.run({"./" + unit + "_model/test"}, {"+verilator+rand+reset+2"});
}

}  // namespace

std::string simulate_in_icarus(const Job& job, const Workshop& workshop, const std::string& unit,
                               bool writes_vcd) {
  workshop.run(icarus(), with_sources({"-o", "test"}, job, unit));
  return workshop.run({"vvp", "iverilog"}, {"-n", "test", writes_vcd ? "+vcd" : "+plain"});
}

Bundle write_verilog(const Job& job) {
  Bundle bundle{verilog_core(job)};
  if (job.options.front_end > 0) {
    bundle.files.push_back(front_end(job));
    bundle.files.push_back(testbench(job, true));
    bundle.files.push_back(vectors_file(job.file("_front_end"), commit_vectors(job)));
  }
  bundle.files.push_back(testbench(job, false));
  bundle.files.push_back(vectors_file(job.options.name, make_vectors(job, bundle)));
  return bundle;
}

std::string verify_verilog(const Job& job, const Bundle& bundle) {
  const bool uses_icarus = bundle.work < kMostWorkForIcarus
                               ? icarus().is_installed() || !verilator().is_installed()
                               : icarus().is_installed() && !verilator().is_installed();
  const Workshop workshop(bundle.files);
  const auto latency_of = [&](const std::string& unit) {
    return passed(uses_icarus ? simulate_in_icarus(job, workshop, unit)
                              : simulate_in_verilator(job, workshop, unit),
                  bundle.vectors, "latency");
  };
  if (job.options.front_end > 0) latency_of(job.file("_front_end"));
  const size_t cycles = latency_of(job.options.name);
  return fmt::format("Simulated in {}, it takes {} cycle{}, and equals the reference bit for bit",
                     uses_icarus ? "Icarus Verilog" : "Verilator", cycles, cycles == 1 ? "" : "s");
}

}  // namespace telltale::exporting
