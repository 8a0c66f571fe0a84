#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/idle_flags.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/outputs.h"
#include "export/verilog/cost.h"
#include "report/comparison.h"
#include "report/html/comparison_page.h"

namespace telltale {
namespace {

Comparison compare_as_asked(const Dataset& dataset, const Arguments& arguments) {
  TrainOptions training = arguments.training;
  ComparisonOptions options = arguments.comparison;
  if (arguments.cost) {
    exporting::require_cost_tools();
    training.purpose = "export";
    options.hardware_cost = [](const Model& model, const std::vector<Recording>& runs) {
      return exporting::hardware_cost(exporting::make_job(model, {}, runs));
    };
  }
  return compare(dataset, arguments.split, training, options);
}

}  // namespace

int run_compare(const Arguments& arguments) {
  if (arguments.mode == "both") {
    throw Error("compare takes one stage at a time",
                "use --mode counters or --mode trace; eval measures both together");
  }
  refuse_monitor("compare", arguments);
  check_output(arguments.report, arguments);
  const Dataset dataset = read_dataset(arguments);
  warn_of_unmatched_channels(arguments, dataset);
  Comparison comparison = compare_as_asked(dataset, arguments);
  const bool for_people = !arguments.json && !arguments.csv;
  if (arguments.audit && (for_people || !arguments.report.empty())) {
    comparison.doubts = audit(dataset, arguments.split, arguments.training);
  }
  print_result(for_people ? comparison_text(comparison)
                          : (arguments.json ? comparison_json : comparison_csv)(comparison));
  if (!arguments.report.empty()) {
    write_file(arguments.report, comparison_page(comparison, data_name(arguments)));
  }
  return kExitFine;
}

}  // namespace telltale
