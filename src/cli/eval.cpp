#include "cli/commands.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "models/model_file.h"
#include "report/evaluation.h"

namespace telltale {
namespace {

Evaluation evaluate(const Arguments& arguments) {
  if (!arguments.model.empty()) {
    const Model model = load_model(arguments.model);
    return evaluate_model(model, read_dataset(arguments), show_progress);
  }
  FoldOptions split = arguments.split;
  split.seed = arguments.training.seed;
  return cross_validate(read_dataset(arguments), split, arguments.training);
}

}  // namespace

int run_eval(const Arguments& arguments) {
  const Evaluation evaluation = evaluate(arguments);
  print_result(arguments.json ? evaluation_json(evaluation) : evaluation_text(evaluation));
  return kExitFine;
}

}  // namespace telltale
