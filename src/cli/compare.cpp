#include "base/error.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "report/comparison.h"
#include "report/html/comparison_page.h"

namespace telltale {

int run_compare(const Arguments& arguments) {
  if (arguments.mode == "both") {
    throw Error("compare takes one stage at a time",
                "use --mode counters or --mode trace; eval measures both together");
  }
  check_output(arguments.report, arguments);
  const Dataset dataset = read_dataset(arguments);
  Comparison comparison =
      compare(dataset, arguments.split, arguments.training, arguments.comparison);
  const bool for_people = !arguments.json && !arguments.csv;
  if (arguments.audit && (for_people || !arguments.report.empty())) {
    comparison.doubts = audit(dataset, arguments.split, arguments.training);
  }
  print_result(for_people ? comparison_text(comparison)
                          : (arguments.json ? comparison_json : comparison_csv)(comparison));
  if (!arguments.report.empty()) {
    write_output(arguments.report, comparison_page(comparison, data_name(arguments)));
  }
  return kExitFine;
}

}  // namespace telltale
