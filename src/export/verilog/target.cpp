#include "export/verilog/target.h"

#include <algorithm>

#include "export/verilog/core.h"
#include "export/verilog/front_end.h"
#include "export/verilog/simulators.h"
#include "export/verilog/testbench.h"

namespace telltale::exporting {
namespace {

/// Verilator takes some seconds to compile, and then runs a hundred times as fast.
bool chooses_icarus(const Job& job, const Bundle& bundle) {
  constexpr double kMostWorkForIcarus = 3e6;
  if (icarus().is_installed() != verilator().is_installed()) return icarus().is_installed();
  const auto windows = std::ranges::count_if(bundle.played, &Vector::ends_window);
  return job.program().work() * static_cast<double>(windows) < kMostWorkForIcarus;
}

}  // namespace

Bundle write_verilog(const Job& job) {
  Bundle bundle{verilog_core(job)};
  if (job.options.front_end > 0) {
    bundle.files.push_back(front_end(job));
    bundle.files.push_back(testbench(job, Unit::kFrontEnd, job.options.vectors));
    bundle.files.push_back(vectors_file(job.file("_front_end"), commit_vectors(job)));
  }
  bundle.files.push_back(testbench(job, Unit::kCore, job.options.vectors));
  add_vectors(job, bundle);
  return bundle;
}

std::string verify_verilog(const Job& job, const Bundle& bundle) {
  const bool uses_icarus = chooses_icarus(job, bundle);
  const Workshop workshop(bundle.files);
  const auto latency_of = [&](const std::string& unit) {
    return latency_in(uses_icarus ? simulate_in_icarus(job, workshop, unit)
                                  : simulate_in_verilator(job, workshop, unit),
                      bundle.vectors);
  };
  if (job.options.front_end > 0) latency_of(job.file("_front_end"));
  const size_t cycles = latency_of(job.options.name);
  return fmt::format("Simulated in {}, it takes {} cycle{}, and equals the reference bit for bit",
                     uses_icarus ? "Icarus Verilog" : "Verilator", cycles, cycles == 1 ? "" : "s");
}

}  // namespace telltale::exporting
