#include "cli/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/names.h"
#include "base/parallel.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "learn/kinds.h"

namespace telltale {
namespace {

/// A check that stays out of the help text.
template <typename Number>
CLI::Validator between(Number least, Number most) {
  return CLI::Range(least, most).description("");
}

const CLI::Validator kCount = between(0, 1'000'000'000);

void add_reading_flags(CLI::App& command, Arguments& to) {
  const auto add = [&](const std::string& flag, auto& value, const std::string& help) {
    return command.add_option(flag, value, help)->group("Reading")->type_name("COLUMN");
  };
  add("--format", to.reading.format,
      fmt::format("Instead of choosing by content: {}", fmt::join(format_names(), ", ")))
      ->type_name("NAME");
  add("--label", to.reading.label_column, "The column of labels, if not 'label'");
  add("--run", to.reading.run_column, "The column of run names, if not 'run'");
  add("--program", to.reading.program_column, "The column of programs, if not 'program'");
  add("--time", to.reading.time_column, "The column of seconds, if not 'time'");
  add("--ignore", to.reading.text_columns, "Numeric columns that must not become features")
      ->delimiter(',')
      ->allow_extra_args(false);
}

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
          ->check(kCount)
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

CLI::Option* add_model_flag(CLI::App& command, Arguments& to, const std::string& help) {
  return command.add_option("-m,--model", to.model, help)->type_name("MODEL");
}

void inspect_flags(CLI::App& command, Arguments& to) {
  command.add_option("FILE", to.files, "A recording, data set or model; - is standard input")
      ->required()
      ->type_name("");
  add_reading_flags(command, to);
}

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

void add_target_flags(CLI::App& command, Arguments& to) {
  const size_t others = command.get_options().size();
  command.add_option("-p,--pid", to.pid, "A running process, and those that it starts")
      ->check(between(1, INT_MAX))
      ->type_name("PID");
  command.add_option("--cgroup", to.cgroup, "All processes of a cgroup")->type_name("PATH");
  command.add_flag("-a,--all-cpus", to.all_cpus, "Everything on this host");
  command
      .add_option("--duration", to.duration_s,
                  "Stop after this long; by default, when the target ends")
      ->check(between(0.0, 1e9))
      ->type_name("SECONDS");
  command
      .add_option("-F,--freq", to.sample_hz,
                  "Timer samples a second (default 160; to record, 1000)")
      ->check(between(0.0, 1e5))
      ->type_name("HZ");
  command.add_flag("--user-only", to.user_only, "Leave out kernel mode, as an ordinary user must");
  const std::vector<CLI::Option*> all = command.get_options();
  for (CLI::Option* flag : std::span(all).subspan(others)) flag->group("Target (or -- COMMAND)");
}

void add_judging_flags(CLI::App& command, Arguments& to) {
  add_model_flag(command, to, "The model to judge by; by default the built-in one");
  command.add_option("--reasons", to.reasons, "How many reasons to give (default 5)")
      ->check(kCount)
      ->type_name("N");
  command.add_option("--record", to.output, "Keep all that was measured, for a replay")
      ->type_name("FILE");
  add_target_flags(command, to);
}

void watch_flags(CLI::App& command, Arguments& to) {
  add_judging_flags(command, to);
  command.add_option("--replay", to.replay, "Watch a recording instead of a target")
      ->type_name("FILE");
}

/// Splits at commas, except between the slashes of an event such as cpu/event=0x2e,umask=0x41/.
auto event_list(std::vector<std::string>& events) {
  return [&events](const std::vector<std::string>& lists) {
    for (const std::string& list : lists) {
      events.emplace_back();
      for (const char c : list) {
        if (c == ',' && std::ranges::count(events.back(), '/') % 2 == 0) {
          events.emplace_back();
        } else {
          events.back() += c;
        }
      }
    }
  };
}

void record_flags(CLI::App& command, Arguments& to) {
  const auto add_events = [&](const std::string& flag, std::vector<std::string>& events,
                              const std::string& help) {
    return command.add_option_function<std::vector<std::string>>(flag, event_list(events), help)
        ->type_name("EVENTS")
        ->allow_extra_args(false);
  };
  command.add_option("-o,--output", to.output, "Where to write the recording")
      ->required()
      ->type_name("FILE");
  add_events("-e,--events", to.events, "Count these over the whole target, as perf stat does");
  command.add_option("-I,--interval", to.interval_ms, "Between counts (default 100)")
      ->check(between(1.0, 1e7))
      ->type_name("MS");
  CLI::Option* named =
      add_events("--sample-events", to.sample_events,
                 "Read these with each timer sample, which ties them to a process");
  command
      .add_flag("--pmu", to.pmu, "The same for this processor's cache-miss events, if it has any")
      ->excludes(named);
  add_target_flags(command, to);
}

void scan_flags(CLI::App& command, Arguments& to) {
  command.add_option("FILE", to.files, "Recordings; - is standard input")->type_name("");
  add_judging_flags(command, to);
  command.add_flag("--windows", to.windows, "A line for each window instead of each run");
  add_reading_flags(command, to);
}

struct Command {
  const char* name;
  const char* summary;
  void (*add_flags)(CLI::App&, Arguments&);
  int (*run)(const Arguments&);
  const char* examples;
};

constexpr std::array kCommands{
    Command{"scan", "Say whether a command or recording is malicious, why, and where", scan_flags,
            run_scan,
            "  telltale scan -- make -j8\n"
            "  telltale scan -m model run1.txt run2.txt\n"
            "  perf script | telltale scan -m model --json -\n\n"
            "Exits 0 if all are benign, 1 if any is malicious, 2 on error, and 3 if none is\n"
            "malicious but some are unknown."},
    Command{"watch", "Report malicious loops as they run", watch_flags, run_watch,
            "  telltale watch -- ./server\n"
            "  sudo telltale watch -a --json --record host.tt\n"
            "  telltale watch --replay host.tt\n\n"
            "Exits as scan does."},
    Command{"record", "Record a command, process, cgroup or host", record_flags, run_record,
            "  telltale record -o build.tt -- make\n"
            "  telltale record -o counts.tt -e cache-misses,instructions -I 10 -p 4242"},
    Command{"train", "Learn a model from labelled recordings", train_flags, run_train,
            "  telltale train runs.csv -o model\n"
            "  telltale train recordings/ -o model --kind tree --for live"},
    Command{"eval", "Measure detection on programs that training never saw", eval_flags, run_eval,
            "  telltale eval runs.csv\n"
            "  telltale eval runs.csv --split family --kind forest\n"
            "  telltale eval -m model other-machine.csv"},
    Command{"inspect", "Show what is read from a file, and what is skipped", inspect_flags,
            run_inspect,
            "  telltale inspect counts.txt\n"
            "  perf stat -I 100 -x, sleep 1 2>&1 | telltale inspect --json -"},
    Command{"doctor", "Say what this host can measure, and how to fix the rest",
            [](CLI::App&, Arguments&) {}, run_doctor, "  telltale doctor"},
};

int parse_and_run(std::vector<std::string> words) {
  CLI::App app("Telltale detects malware and side-channel attacks from a processor's own signals.",
               "telltale");
  app.set_version_flag("--version", "telltale " TELLTALE_VERSION);
  app.footer("Run 'telltale COMMAND --help' for a command's flags and examples.");
  app.require_subcommand(0, 1);
  Arguments arguments;
  arguments.reading.progress = arguments.training.progress = show_progress;
  for (const Command& entry : kCommands) {
    CLI::App& command = *app.add_subcommand(entry.name, entry.summary);
    command.group("Commands")->footer(fmt::format("Examples:\n{}", entry.examples));
    command.add_flag("--json", arguments.json, "Print JSON instead of text");
    entry.add_flags(command, arguments);
  }

  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    arguments.command.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  if (words.empty()) words = {"--help"};
  const Command* chosen =
      words[0].starts_with('-') ? nullptr : &find_named(kCommands, words[0], "command");
  try {
    std::ranges::reverse(words);  // As CLI11 takes them.
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& mistake) {
    throw Error(mistake.what(),
                fmt::format("see: telltale {} --help", chosen ? chosen->name : "COMMAND"));
  }
  if (chosen == nullptr) throw Error("the command must come first", "see: telltale --help");
  if (!arguments.command.empty() &&
      app.get_subcommand(chosen->name)->get_option_no_throw("--pid") == nullptr) {
    throw Error(fmt::format("{} runs no command", chosen->name),
                "record one first with: telltale record");
  }
  return chosen->run(arguments);
}

}  // namespace

int run_command_line(std::vector<std::string> words) {
  try {
    const int code = parse_and_run(std::move(words));
    flush_results();
    return code;
  } catch (const std::exception& failure) {
    print_error(failure);
    return kExitError;
  }
}

}  // namespace telltale
