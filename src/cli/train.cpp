#include "learn/train.h"

#include <algorithm>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/idle_flags.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/outputs.h"
#include "models/model_file.h"
#include "report/model.h"

namespace telltale {

int run_train(const Arguments& arguments) {
  if (wants_monitor(arguments)) return train_monitor_command(arguments);
  constexpr double kLittleBetterThanChance = 0.64;  // The log loss of a coin is 0.69.
  check_output(arguments.output, arguments);
  const Dataset dataset =
      read_dataset(arguments, arguments.training.benign_only ? Classes::kAny : Classes::kBoth);
  warn_of_idle_training_flags(arguments, dataset);
  const auto [model, trials] = train(dataset, arguments.training);
  if (model.plan.windowing.whole_run())
    warn_if_given(arguments, {"--false-alarms-per-day"}, "this model judges whole runs");
  write_file(arguments.output, encode_model(model));

  print_result(arguments.json ? model_json(model, trials) : model_text(model, trials));
  if (std::ranges::find(trials, true, &Trial::chosen)->fitness.log_loss > kLittleBetterThanChance) {
    print_warning("on held-out data this model is little better than chance: do not rely on it");
  }
  return kExitFine;
}

}  // namespace telltale
