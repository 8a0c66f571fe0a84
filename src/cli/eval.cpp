#include "cli/commands.h"
#include "cli/console.h"
#include "cli/idle_flags.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/outputs.h"
#include "report/evaluation.h"
#include "report/html/evaluation_page.h"

namespace telltale {
namespace {

Evaluation evaluate(const Arguments& arguments) {
  if (!arguments.model.empty()) {
    const Model model = chosen_model(arguments);
    const Dataset dataset = read_dataset(arguments, Classes::kBenignOrBoth);
    Evaluation evaluation = evaluate_model(model, dataset, show_progress);
    if (arguments.audit && evaluation.malicious > 0)
      evaluation.doubts = audit_test_data(dataset, arguments.split.seed);
    return evaluation;
  }
  const Dataset dataset = read_dataset(arguments);
  warn_of_idle_training_flags(arguments, dataset);
  Evaluation evaluation =
      cross_validate(dataset, arguments.split, arguments.training, arguments.in_integers);
  if (arguments.audit) evaluation.doubts = audit(dataset, arguments.split, arguments.training);
  return evaluation;
}

}  // namespace

int run_eval(const Arguments& arguments) {
  if (!arguments.model.empty())
    warn_if_given(arguments, {"--split", "--folds"}, "with -m, nothing is held out");
  if (wants_monitor(arguments)) return eval_monitor_command(arguments);
  check_output(arguments.report, arguments);
  const Evaluation evaluation = evaluate(arguments);
  print_result(arguments.json ? evaluation_json(evaluation) : evaluation_text(evaluation));
  if (!arguments.report.empty()) {
    write_file(arguments.report, evaluation_page(evaluation, data_name(arguments)));
  }
  return kExitFine;
}

}  // namespace telltale
