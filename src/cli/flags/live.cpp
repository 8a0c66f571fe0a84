#include "cli/flags/flags.h"

namespace telltale {
namespace {

void add_record_flag(CLI::App& command, Arguments& to) {
  command.add_option("--record", to.output, "Keep all that was measured, for a replay")
      ->type_name("FILE");
}

void add_judging_flags(CLI::App& command, Arguments& to) {
  add_model_flag(command, to, "The model to judge by; by default the built-in one");
  add_reasons_flag(command, to);
  add_graph_flags(command, to, false);
  add_record_flag(command, to);
  add_target_flags(command, to);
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

CLI::Option* add_events(CLI::App& command, const std::string& flag,
                        std::vector<std::string>& events, const std::string& help) {
  return command.add_option_function<std::vector<std::string>>(flag, event_list(events), help)
      ->type_name("EVENTS")
      ->allow_extra_args(false);
}

}  // namespace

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
                  "Timer samples a second (default 107; to record, 1000)")
      ->check(between(0.0, 1e5))
      ->type_name("HZ");
  command.add_flag("--user-only", to.user_only, "Leave out kernel mode, as an ordinary user must");
  const std::vector<CLI::Option*> all = command.get_options();
  for (CLI::Option* flag : std::span(all).subspan(others)) flag->group("Target (or -- COMMAND)");
}

void add_counting_flags(CLI::App& command, Arguments& to) {
  add_events(command, "-e,--events", to.events,
             "Count these over the whole target, as perf stat does");
  command.add_option("-I,--interval", to.interval_ms, "Between counts (default 100)")
      ->check(between(1.0, 1e7))
      ->type_name("MS");
}

void watch_flags(CLI::App& command, Arguments& to) {
  command.add_option("CAPTURE", to.files, "A signal for a monitor to follow; - is standard input")
      ->type_name("");
  add_judging_flags(command, to);
  command.add_option("--format", to.reading.format, "Of the capture, such as cu8, cs16 or cf32")
      ->type_name("NAME")
      ->group("Reading");
  add_capture_flags(command, to);
  command.add_option("--replay", to.replay, "Watch a recording instead of a target")
      ->type_name("FILE");
  command
      .add_option("--speed", to.service.speed,
                  "Of the replay: 1 is as recorded; by default, at once")
      ->needs("--replay")
      ->check(between(1e-3, 1e9))
      ->type_name("FACTOR");
  add_agent_flags(command, to);
  command.add_option("--bpf", to.bpf, "Score in the kernel, with what export --to bpf wrote there")
      ->needs("--model")
      ->excludes("--replay", "--freq")
      ->type_name("DIR");
}

void record_flags(CLI::App& command, Arguments& to) {
  add_output_flag(command, to, "FILE", "Where to write the recording");
  add_counting_flags(command, to);
  command
      .add_option("--counters", to.batch_size,
                  "Count only this many events at once, and repeat the command for the rest")
      ->needs("--events")
      ->check(is_count())
      ->type_name("N");
  CLI::Option* named =
      add_events(command, "--sample-events", to.sample_events,
                 "Read these with each timer sample, which ties them to a process");
  command
      .add_flag("--pmu", to.pmu, "The same for this processor's cache-miss events, if it has any")
      ->excludes(named);
  command.add_flag(
      "--registers", to.registers,
      "Keep each sample's registers, as a trace, at 10 kHz by default.\nThey can hold secrets");
  add_target_flags(command, to);
}

void explain_flags(CLI::App& command, Arguments& to) {
  command.add_option("FILE", to.files, "Recordings, traces, or a manifest that pairs them")
      ->type_name("");
  add_model_flag(command, to, "The model to explain; by default the built-in one");
  add_reasons_flag(command, to);
  command
      .add_option("--elf", to.elf_files,
                  "Name the trace's addresses by this program, loaded at ADDRESS")
      ->type_name("FILE[@ADDRESS]")
      ->allow_extra_args(false);
  add_report_flag(command, to);
  add_graph_flags(command, to, false);
  command.add_option("--folded", to.folded, "Also write folded stacks, for a flame graph")
      ->type_name("FILE");
  command.add_option("--perfetto", to.perfetto, "Also write a trace that Perfetto opens")
      ->type_name("FILE.json");
  command.add_option("--seed", to.training.seed, "Of the perturbations (default 1)")
      ->check(is_seed())
      ->type_name("N");
  command.add_flag("!--keep-outliers", to.drop_outliers, "Fit to all perturbations, odd ones too");
  add_record_flag(command, to);
  add_target_flags(command, to);
  add_reading_flags(command, to);
}

void scan_flags(CLI::App& command, Arguments& to) {
  add_integer_flag(command, to);
  command.add_option("FILE", to.files, "Recordings; - is standard input")->type_name("");
  add_judging_flags(command, to);
  command.add_flag("--windows", to.windows, "A line for each window instead of each run");
  add_report_flag(command, to);
  add_reading_flags(command, to);
}

}  // namespace telltale
