#include "cli/flags/flags.h"
#include "features/spectra/frames.h"

namespace telltale {
namespace {

constexpr const char* kMonitors = "Monitors (--kind marcnnet)";

CLI::Option* add_rate_flag(CLI::App& command, double& rate_hz, const std::string& help) {
  const std::map<std::string, double> units{{"k", 1e3}, {"m", 1e6}, {"g", 1e9}};
  return command.add_option("--sample-rate", rate_hz, help)
      ->transform(CLI::AsNumberWithUnit(units).description(""))
      ->type_name("HZ");
}

}  // namespace

void add_capture_flags(CLI::App& command, Arguments& to) {
  add_rate_flag(command, to.signal.sample_rate_hz,
                "Of a signal whose file gives none, such as 2.4M")
      ->check(between(1e-3, 1e12))
      ->group("Reading");
  command.add_option("--channel", to.signal.channel, "Of a capture with several (default 1)")
      ->check(between(1, 65536))
      ->type_name("N")
      ->group("Reading");
}

void add_graph_flags(CLI::App& command, Arguments& to, bool can_save) {
  command.add_option("--graph", to.signal.graph, "Use these edited states and transitions")
      ->type_name("FILE")
      ->group(kMonitors);
  if (!can_save) return;
  command
      .add_option("--save-graph", to.signal.save_graph, "Write the states and transitions, to edit")
      ->type_name("FILE")
      ->group(kMonitors);
}

void add_monitor_flags(CLI::App& command, Arguments& to) {
  MonitorOptions& options = to.signal.monitor;
  CLI::Option* kind = command.get_option("--kind");
  kind->description(
      fmt::format("{}\nFor signal captures, or a program's phases:\n  {:<16} follows states, "
                  "learnt from benign "
                  "runs",
                  kind->get_description(), kMonitorKind));
  const auto add_count = [&](const std::string& flag, auto& value, size_t least, size_t most,
                             const std::string& help) {
    return command.add_option(flag, value, help)->check(between(least, most))->type_name("N");
  };
  CLI::Option* window =
      add_count("--fft", options.window, 64, 1 << 20, "Samples in a transform; by default chosen");
  const std::vector flags{
      command
          .add_option("--network", options.network,
                      "compact (the default for spectra), paper, or levels (the default for a "
                      "slow supply current, and for counts)")
          ->transform(one_of("--network", {"compact", "paper", "levels"}))
          ->type_name("NAME"),
      command
          .add_flag("--paper-spectrum", options.paper_spectrum,
                    "Five transforms of 40960 samples, 150 apart")
          ->excludes(window),
      window,
      add_count("--fft-step", options.step, 1, 1 << 20,
                "Samples from one transform of a frame to the next"),
      add_count("--averages", options.averages, 1, 4096, "Transforms in a frame"),
      add_count("--hop", options.hop, 16, kMostFrameSamples, "Samples from one frame to the next"),
      add_count("--restarts", options.restarts, 1, 100,
                "Networks to try for each program (default 2)"),
      command.add_flag("--discover", options.discover,
                       "Find the states even if there are annotations"),
  };
  for (CLI::Option* flag : flags) {
    flag->group(kMonitors);
    if (CLI::Option* model = command.get_option_no_throw("--model")) flag->excludes(model);
  }
}

void simulate_flags(CLI::App& command, Arguments& to) {
  SimulationOptions& options = to.signal.simulation;
  add_output_flag(command, to, "DIR", "The folder to write into");
  command
      .add_option("--programs", options.programs,
                  "Of bitcount, basicmath, savat and sha (default all)")
      ->delimiter(',')
      ->type_name("NAMES");
  command
      .add_option("--runs", options.runs, "Captures of each program alone, to train on (default 6)")
      ->check(between(0, 10'000))
      ->type_name("N");
  command
      .add_option("--tests", options.tests,
                  "Benign captures to test on, and as many infected (default 16)")
      ->check(between(0, 100'000))
      ->type_name("N");
  command.add_option("--cores", options.cores, "Active in each test (default 1 to 4 in turn)")
      ->check(between(1, 4))
      ->type_name("N");
  command.add_flag("--copies", options.copies, "Two cores of each test run the same program");
  command
      .add_option("--snr", options.snr_db,
                  "A sideband over the noise in 1 kHz, with one core (default 20)")
      ->check(between(-10.0, 80.0))
      ->type_name("DB");
  add_rate_flag(command, options.sample_rate_hz, "From 150k to 20M (default 400k)")
      ->check(between(150e3, 20e6));
  command.add_flag("--measured-jitter", options.measured_jitter,
                   "Time real benchmark kernels on this processor, and use their jitter");
  command.add_option("--seed", options.seed, "The same seed gives the same captures (default 1)")
      ->check(is_seed())
      ->type_name("N");
}

}  // namespace telltale
