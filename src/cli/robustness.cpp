#include "report/robustness.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "models/model_file.h"

namespace telltale {

int run_robustness(const Arguments& arguments) {
  check_output(arguments.report, arguments);
  const std::optional<Model> given =
      arguments.model.empty() ? std::nullopt : std::optional(load_model(arguments.model));
  const Robustness result = measure_robustness(read_dataset(arguments), arguments.split,
                                               arguments.training, given ? &*given : nullptr);
  print_result(arguments.json ? robustness_json(result) : robustness_text(result));
  if (!arguments.report.empty())
    write_output(arguments.report, robustness_page(result, data_name(arguments)));
  return kExitFine;
}

}  // namespace telltale
