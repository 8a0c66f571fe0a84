#include <fmt/format.h>

#include "base/parallel.h"
#include "cli/flags/flags.h"
#include "learn/kinds.h"

namespace telltale {
namespace {

void add_data(CLI::App& command, Arguments& to) {
  command
      .add_option("DATA", to.files,
                  "A labelled table, a manifest, or a folder of LABEL/PROGRAM/FILE")
      ->required()
      ->type_name("");
  add_reading_flags(command, to);
  command.add_option("--benign", to.benign_labels, "Another label that means benign")
      ->group("Reading")
      ->type_name("LABEL")
      ->allow_extra_args(false);
}

std::vector<CLI::Option*> add_training_flags(CLI::App& command, Arguments& to) {
  std::string kind_help = "The learner; by default the one that validates best";
  for (const Kind& kind : kinds())
    kind_help += fmt::format("\n  {:<12} {}", kind.name, kind.summary);
  TrainOptions& options = to.training;
  std::vector flags{
      command.add_option("--kind", options.kind, kind_help)->type_name("KIND"),
      command
          .add_option("--for", options.purpose,
                      "offline (default): any feature\nlive: only what is known as the program "
                      "runs\nexport: live, and exact in integers")
          ->type_name("USE"),
      command
          .add_option("--window", options.window_steps,
                      "Samples in a window, or 0 for whole runs; by default chosen")
          ->check(is_count())
          ->type_name("N"),
      command
          .add_option("--false-alarms-per-day", options.false_alarms_per_day,
                      "A budget that sets the alarm level of a windowed model")
          ->check(between(1e-9, 1e9))
          ->type_name("RATE"),
      command
          .add_option("--dilute", options.diluted,
                      "Learn this behaviour also as a small part of benign work")
          ->type_name("LABEL")
          ->allow_extra_args(false),
      command
          .add_option("--not-evidence", options.not_evidence,
                      "Channels, by the start of their names, that must not decide a verdict")
          ->type_name("NAMES")
          ->delimiter(',')
          ->allow_extra_args(false),
      command.add_option("--seed", options.seed, "The same seed gives the same result (default 1)")
          ->type_name("N"),
  };
  for (CLI::Option* flag : flags) flag->group("Training");
  command
      .add_option_function<unsigned>("--threads", set_thread_limit, "By default, one for each core")
      ->check(between(0, 4096))
      ->type_name("N");
  return flags;
}

}  // namespace

void train_flags(CLI::App& command, Arguments& to) {
  command.add_option("-o,--output", to.output, "Where to write the model")
      ->required()
      ->type_name("MODEL");
  add_training_flags(command, to);
  add_data(command, to);
}

void eval_flags(CLI::App& command, Arguments& to) {
  CLI::Option* model = add_model_flag(command, to, "Test this model instead of training new ones");
  command
      .add_option("--split", to.split.by,
                  "What to hold out whole: a column, run, or sample (which flatters);\nby default "
                  "program, else run")
      ->type_name("COLUMN");
  command.add_option("--folds", to.split.folds, "At most this many (default 5)")
      ->check(between(2, 1000))
      ->type_name("N");
  for (CLI::Option* flag : add_training_flags(command, to)) {
    if (flag->get_name() != "--seed") flag->excludes(model);
  }
  add_data(command, to);
}

}  // namespace telltale
