#include "export/verilog/simulators.h"

namespace telltale::exporting {
namespace {

std::vector<std::string> with_sources(std::vector<std::string> arguments, const Job& job,
                                      const std::string& unit) {
  arguments.push_back(job.file(".v"));
  if (unit != job.options.name) arguments.push_back(unit + ".v");
  arguments.push_back(unit + "_tb.v");
  return arguments;
}

}  // namespace

std::string simulate_in_icarus(const Job& job, const Workshop& workshop, const std::string& unit,
                               bool writes_vcd) {
  workshop.run(icarus(), with_sources({"-o", "test"}, job, unit));
  return workshop.run({"vvp", "iverilog"}, {"-n", "test", writes_vcd ? "+vcd" : "+plain"});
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

}  // namespace telltale::exporting
