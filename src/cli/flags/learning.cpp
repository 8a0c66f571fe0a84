#include <fmt/format.h>

#include "base/parallel.h"
#include "base/text.h"
#include "cli/flags/flags.h"
#include "learn/counters.h"
#include "learn/departures/kinds.h"
#include "learn/kinds.h"
#include "learn/monotone/kinds.h"

namespace telltale {
namespace {

constexpr const char* kTraining = "Training";

/// A number of counters, of which "all" is stored as 0.
CLI::Validator all_or_count() {
  const auto translate = [](std::string& word) {
    if (!equal_ignoring_case(word, "all")) return between(1, 1'000'000'000)(word);
    word = "0";
    return std::string();
  };
  return {translate, ""};
}

void add_data(CLI::App& command, Arguments& to) {
  command
      .add_option("DATA", to.files,
                  "A labelled table, a manifest, or a folder of LABEL/PROGRAM/FILE")
      ->required()
      ->type_name("");
  add_reading_flags(command, to);
  command
      .add_option("--benign", to.benign_labels, "Another label that means benign; may be repeated")
      ->group("Reading")
      ->type_name("LABEL")
      ->allow_extra_args(false);
}

/// All but the choice of a kind and of a number of counters.
void add_training_flags(CLI::App& command, Arguments& to) {
  TrainOptions& options = to.training;
  CLI::Option* benign_only = command.add_flag(
      "--benign-only", options.benign_only,
      "Learn only what is normal, from the benign or unlabelled rows, and flag departures");
  const std::vector flags{
      add_list(command, "--events", options.events, "Use only these events")->type_name("NAMES"),
      command
          .add_option("--rank", options.ranking, "How --counters chooses:" + choices(rankings()))
          ->transform(one_of("--rank", names_in(rankings())))
          ->type_name("METHOD"),
      command
          .add_option("--mode", to.mode,
                      "Where runs pair counters with a trace: counters, trace, or both "
                      "(default), in which the trace confirms or denies what the counters suspect")
          ->transform(one_of("--mode", {"counters", "trace", "both"}))
          ->each([&options](const std::string& mode) { options.cascade = mode != "counters"; })
          ->type_name("MODE"),
      command
          .add_flag("--monotonic", options.monotonic,
                    "Learn a model whose score added work provably never lowers")
          ->excludes(benign_only),
      command
          .add_flag("--harden", options.harden,
                    "Learn also from runs that are perturbed to fool the model")
          ->excludes(benign_only),
      benign_only,
      command
          .add_option("--false-positive-rate", options.false_positive_rate,
                      "With --benign-only, the share of normal data to flag (default 0.01)")
          ->check(between(0.0, 0.4))
          ->needs(benign_only)
          ->type_name("SHARE"),
      command
          .add_option("--for", options.purpose,
                      "offline (default): any feature\nlive: only what is known as the program "
                      "runs\nexport: live, small, and able to run in integers")
          ->transform(one_of("--for", names_in(kPurposes)))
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
                      "Learn this behaviour also as a small part of benign work; may be repeated")
          ->type_name("LABEL")
          ->allow_extra_args(false),
      add_list(command, "--not-evidence", options.not_evidence,
               "Channels, by the start of their names, that must not decide a verdict")
          ->type_name("NAMES"),
  };
  for (CLI::Option* flag : flags) flag->group(kTraining);
  command
      .add_option_function<uint64_t>(
          "--seed", [&to](uint64_t seed) { to.training.seed = to.split.seed = seed; },
          "The same seed gives the same result (default 1)")
      ->check(is_seed())
      ->type_name("N");
  command
      .add_option_function<unsigned>("--threads", set_thread_limit,
                                     "How many to use; by default, one for each core")
      ->check(between(0, 4096))
      ->type_name("N");
}

void add_one_model_flags(CLI::App& command, Arguments& to) {
  command
      .add_option("--kind", to.training.kind,
                  "The learner; by default the one that validates best" + choices(kinds()) +
                      "\nWith --benign-only:" + choices(departure_kinds()) +
                      "\nWith --monotonic:" + choices(monotone_kinds()))
      ->type_name("KIND")
      ->group(kTraining);
  command
      .add_option("--counters", to.training.counters,
                  "Choose this many events; by default, use all")
      ->transform(all_or_count())
      ->type_name("N")
      ->group(kTraining);
  command
      .add_option("--trace-kind", to.training.trace_kind,
                  "The learner of the second stage, if it is another")
      ->type_name("KIND")
      ->group(kTraining);
  add_training_flags(command, to);
}

void add_split_flag(CLI::App& command, Arguments& to) {
  command
      .add_option("--split", to.split.by,
                  "What to hold out whole: a column, run, or sample (which flatters); by default "
                  "program, else run")
      ->type_name("COLUMN");
}

/// A finished model, or all that it takes to train one.
void add_model_or_training_flags(CLI::App& command, Arguments& to) {
  CLI::Option* model =
      add_model_flag(command, to, "Test this model; the flags of training then do not apply");
  add_one_model_flags(command, to);
  for (CLI::Option* flag : command.get_options()) {
    if (flag->get_group() == kTraining) flag->excludes(model);
  }
  add_data(command, to);
}

void add_evaluation_flags(CLI::App& command, Arguments& to) {
  add_split_flag(command, to);
  command.add_option("--folds", to.split.folds, "At most this many (default 5)")
      ->check(between(2, 1000))
      ->type_name("N");
  command.add_flag("!--no-audit", to.audit, "Do not look for ways in which the data cheats");
  add_report_flag(command, to);
}

}  // namespace

void train_flags(CLI::App& command, Arguments& to) {
  add_output_flag(command, to, "MODEL", "Where to write the model");
  add_one_model_flags(command, to);
  add_monitor_flags(command, to);
  add_graph_flags(command, to, true);
  add_data(command, to);
}

void eval_flags(CLI::App& command, Arguments& to) {
  add_evaluation_flags(command, to);
  add_integer_flag(command, to);
  add_model_or_training_flags(command, to);
  add_monitor_flags(command, to);
  add_graph_flags(command, to, false);
}

void robustness_flags(CLI::App& command, Arguments& to) {
  add_split_flag(command, to);
  add_report_flag(command, to);
  add_model_or_training_flags(command, to);
}

void compare_flags(CLI::App& command, Arguments& to) {
  command.add_flag("--csv", to.csv, "Print CSV instead of text")->excludes("--json");
  command.add_flag("--hardware", to.cost,
                   "Train for export, score in integers, and add the cost of each row's Verilog");
  add_evaluation_flags(command, to);
  add_list(command, "--kind,--kinds", to.comparison.kinds,
           "The learners, as train names them; by default all but lstm")
      ->type_name("KINDS")
      ->group(kTraining);
  add_list(command, "--counters", to.comparison.budgets, "Numbers of events (default all,8,4,2,1)")
      ->transform(all_or_count())
      ->type_name("NUMBERS")
      ->group(kTraining);
  add_training_flags(command, to);
  add_data(command, to);
}

}  // namespace telltale
