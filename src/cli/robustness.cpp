#include "report/robustness.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/idle_flags.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/outputs.h"

namespace telltale {

int run_robustness(const Arguments& arguments) {
  refuse_monitor("robustness", arguments);
  check_output(arguments.report, arguments);
  const std::optional<Model> given =
      arguments.model.empty() ? std::nullopt : std::optional(chosen_model(arguments));
  const Dataset dataset = read_dataset(arguments);
  warn_of_idle_training_flags(arguments, dataset);
  const Robustness result =
      measure_robustness(dataset, arguments.split, arguments.training, given ? &*given : nullptr);
  print_result(arguments.json ? robustness_json(result) : robustness_text(result));
  if (!arguments.report.empty())
    write_file(arguments.report, robustness_page(result, data_name(arguments)));
  return kExitFine;
}

}  // namespace telltale
