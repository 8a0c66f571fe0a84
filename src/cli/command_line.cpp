#include "cli/command_line.h"

#include <fmt/format.h>

#include "base/names.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags/flags.h"
#include "cli/flags/help.h"
#include "cli/manual/commands.h"

namespace telltale {
namespace {

struct Command {
  const char* name;
  const char* summary;
  void (*add_flags)(CLI::App&, Arguments&);
  int (*run)(const Arguments&);
  const char* examples;
  const char* group = "Commands";
};

constexpr const char* kFleetCommands = "Commands for a fleet";

constexpr std::array kCommands{
    Command{"scan", "Say whether a command or recording is malicious, why, and where", scan_flags,
            run_scan,
            "  telltale scan -- make -j8\n"
            "  telltale scan -m model run1.txt run2.txt\n"
            "  perf script | telltale scan -m model --json -\n\n"
            "Exits 0 if all are benign, 1 if any is malicious, 2 on error, and 3 if none is\n"
            "malicious but some are unknown."},
    Command{
        "watch", "Report malicious loops as they run", watch_flags, run_watch,
        "  telltale watch -- ./server\n"
        "  sudo telltale watch -a --output ocsf:findings.json --keep kept --metrics 9635\n"
        "  telltale watch --config /etc/telltale/telltale.toml --check\n"
        "  rtl_sdr -f 1008M -s 2.4M - | telltale watch -m model --format cu8 --sample-rate 2.4M -\n"
        "  telltale watch --replay host.tt\n\n"
        "Exits as scan does."},
    Command{"explain", "Rank the cycles, signals and functions behind a verdict", explain_flags,
            run_explain,
            "  telltale explain -m model trace.vcd --elf firmware.elf --report why.html\n"
            "  telltale explain run.tt --folded why.folded --perfetto why.json\n\n"
            "Of several runs, the files show the most suspicious."},
    Command{"record", "Record a command, process, cgroup or host", record_flags, run_record,
            "  telltale record -o build.tt -- make\n"
            "  telltale record -o counts.tt -e cache-misses,instructions -I 10 -p 4242\n"
            "  telltale record -o all.tt -e $MANY_EVENTS --counters 4 -- ./program"},
    Command{"train", "Learn a model from labelled recordings", train_flags, run_train,
            "  telltale train runs.csv -o model\n"
            "  telltale train recordings/ -o model --kind tree --for live\n"
            "  telltale train runs.csv -o model --kind jrip --counters 4\n"
            "  telltale train captures.csv -o model --kind marcnnet\n"
            "  telltale train normal.csv -o model --benign-only"},
    Command{"eval", "Measure detection on programs that training never saw", eval_flags, run_eval,
            "  telltale eval runs.csv --report eval.html\n"
            "  telltale eval runs.csv --split family --kind forest\n"
            "  telltale eval -m model other-machine.csv"},
    Command{"compare", "Evaluate every classifier with each number of counters", compare_flags,
            run_compare,
            "  telltale compare runs.csv --report study.html\n"
            "  telltale compare runs.csv --kind oner,j48,mlp --counters all,4 --csv"},
    Command{"robustness", "Measure how much recall padding and perturbation take away",
            robustness_flags, run_robustness,
            "  telltale robustness runs.csv --report fragile.html\n"
            "  telltale robustness runs.csv --kind lstm --harden\n"
            "  telltale robustness -m model unseen.csv --json"},
    Command{"export", "Write a model as C, Verilog, BPF or ONNX, and prove it equal", export_flags,
            run_export,
            "  telltale train runs.csv -o model --kind jrip --counters 8 --for export\n"
            "  telltale export -m model --to c -o detector --verify runs.csv\n"
            "  telltale export -m model --to verilog -o core --style small --verify --cost"},
    Command{"simulate", "Make labelled electromagnetic captures of one to four cores",
            simulate_flags, run_simulate,
            "  telltale simulate -o captures\n"
            "  telltale simulate -o noisy --snr 8 --cores 4 --tests 100 --seed 2"},
    Command{"inspect", "Show what is read from a file, and what is skipped", inspect_flags,
            run_inspect,
            "  telltale inspect counts.txt\n"
            "  perf stat -I 100 -x, sleep 1 2>&1 | telltale inspect --json -"},
    Command{"doctor", "Say what this host can measure, and how to fix the rest",
            [](CLI::App&, Arguments&) {}, run_doctor, "  telltale doctor"},
    Command{"collect", "Write the fleet's findings to your alert pipeline", collect_flags,
            run_collect,
            "  telltale collect --server nats://hub --output ocsf:findings.json\n"
            "  telltale collect --server nats://hub --name audit --drain --json",
            kFleetCommands},
    Command{"deploy", "Give a group of watchers and workers a new model", deploy_flags, run_deploy,
            "  telltale deploy --server nats://hub host.model\n"
            "  telltale deploy --server nats://hub --group canaries --builtin",
            kFleetCommands},
    Command{"send", "Send recordings to the workers, from a device too small to judge", send_flags,
            run_send,
            "  telltale send --server nats://hub counts.txt\n"
            "  sudo telltale send --server nats://hub -a",
            kFleetCommands},
    Command{"work", "Score the recordings that devices send", work_flags, run_work,
            "  telltale work --server nats://hub\n"
            "  telltale work --server nats://hub --group cameras -m camera.model",
            kFleetCommands},
    Command{"manual", "Print a manual page, or write them all", manual_flags, run_manual,
            "  telltale manual scan | man -l -\n"
            "  telltale manual -o ~/.local/share/man/man1"},
    Command{"completion", "Print the script by which a shell completes commands and flags",
            completion_flags, run_completion,
            "  source <(telltale completion bash)\n"
            "  telltale completion fish > ~/.config/fish/completions/telltale.fish"},
};

/// Setting up the flags of every command would be a tenth of a short run, so a run takes `only`
/// one.
void add_commands(CLI::App& app, Arguments& arguments, const Command* only = nullptr) {
  app.name("telltale");
  app.description(
      "Telltale detects malware and side-channel attacks from a processor's own signals.");
  app.set_version_flag("--version", "telltale " TELLTALE_VERSION);
  app.footer("Run 'telltale COMMAND --help' for a command's flags and examples.");
  app.require_subcommand(0, 1);
  app.formatter(help_formatter());
  for (const Command& entry : kCommands) {
    if (only != nullptr && &entry != only) continue;
    CLI::App& command = *app.add_subcommand(entry.name, entry.summary);
    command.group(entry.group)->footer(fmt::format("Examples:\n{}", entry.examples));
    command.add_flag("--json", arguments.json, "Print JSON instead of text");
    entry.add_flags(command, arguments);
  }
}

int parse_and_run(std::vector<std::string> words) {
  CLI::App app;
  Arguments arguments;
  arguments.reading.progress = arguments.training.progress = show_progress;

  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    arguments.command.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  if (words.empty()) words = {"--help"};
  const Command* chosen =
      words[0].starts_with('-') ? nullptr : &find_named(kCommands, words[0], "command");
  add_commands(app, arguments, chosen);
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
  for (const CLI::Option* flag : app.get_subcommand(chosen->name)->parse_order())
    arguments.given.insert(flag->get_name());
  return chosen->run(arguments);
}

}  // namespace

manual::Page outline_command_line() {
  CLI::App app;
  Arguments unused;
  add_commands(app, unused);
  return outline_of(app);
}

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
