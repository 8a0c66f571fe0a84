#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/idle_flags.h"
#include "cli/monitor/commands.h"
#include "cli/monitor/runs.h"
#include "cli/outputs.h"
#include "models/monitor/monitor_file.h"
#include "report/evaluation.h"
#include "report/html/evaluation_page.h"
#include "report/monitor/summaries.h"

namespace telltale {
namespace {

/// Throws for flags that would be without effect.
MonitorOptions monitor_options(const Arguments& arguments) {
  const TrainOptions& training = arguments.training;
  if (!training.kind.empty() && !equal_ignoring_case(training.kind, kMonitorKind))
    throw Error(fmt::format("--kind {} cannot learn from a signal capture", training.kind),
                "use --kind marcnnet");
  const std::pair<bool, const char*> others[] = {
      {training.monotonic, "--monotonic"},
      {arguments.in_integers, "--integer"},
      {training.harden, "--harden"},
      {training.counters > 0, "--counters"},
      {!training.events.empty(), "--events"},
      {training.purpose == "export", "--for export"},
      {training.window_steps.has_value(), "--window"},
      {training.false_alarms_per_day.has_value(), "--false-alarms-per-day"}};
  for (const auto& [is_given, flag] : others) {
    if (is_given) throw Error(fmt::format("{} does not apply to --kind marcnnet", flag));
  }
  warn_if_given(
      arguments,
      {"--rank", "--mode", "--trace-kind", "--dilute", "--not-evidence", "--false-positive-rate"},
      "it is not for --kind marcnnet");
  if (std::ranges::count(arguments.files, "-") > 0)
    throw Error("training reads a capture several times, which a pipe cannot give",
                "save it to a file first");
  MonitorOptions options = arguments.signal.monitor;
  options.seed = training.seed;
  options.progress = show_progress;
  return options;
}

std::vector<MonitoredRun> lessons_in(const MonitorData& data, const Arguments& arguments) {
  std::vector<MonitoredRun> runs;
  for (size_t i = 0; i < data.runs.size(); ++i) {
    if (data.can_teach(i)) runs.push_back(data.runs[i]);
  }
  if (!runs.empty()) return runs;
  throw Error(data_name(arguments) + ": no run is both benign and of one program alone",
              "a monitor learns from those only; name another benign label with --benign LABEL");
}

}  // namespace

void refuse_monitor(const std::string& verb, const Arguments& arguments) {
  if (!wants_monitor(arguments)) return;
  throw Error(verb + " takes neither signal captures nor monitors (--kind marcnnet)",
              "measure a monitor with: telltale eval");
}

int train_monitor_command(const Arguments& arguments) {
  const MonitorOptions options = monitor_options(arguments);
  for (const std::string& path : {arguments.output, arguments.signal.save_graph})
    check_output(path, arguments);
  const MonitorData data = read_monitor_data(arguments);
  const std::vector<MonitoredRun> runs = lessons_in(data, arguments);
  if (runs.size() < data.runs.size())
    print_note(fmt::format("left out {} runs that are malicious or of several programs",
                           data.runs.size() - runs.size()));

  auto [learnt, warnings] = train_monitor(runs, options);
  const Monitor monitor = with_edited_graph(std::move(learnt), arguments);
  write_file(arguments.output, encode_monitor(monitor));
  show_monitor(monitor, arguments);
  for (const std::string& warning : warnings) print_warning(warning);
  return kExitFine;
}

int eval_monitor_command(const Arguments& arguments) {
  check_output(arguments.report, arguments);
  const MonitorData data = read_monitor_data(arguments);
  MonitorEvaluation evaluation;
  if (!arguments.model.empty()) {
    evaluation = evaluate_monitor(chosen_monitor(arguments), data, show_progress);
  } else if (!arguments.signal.graph.empty() ||
             (!arguments.split.by.empty() && !equal_ignoring_case(arguments.split.by, "run"))) {
    throw Error("monitors are cross-validated by run, each with the graph that it learns",
                "for another split or --graph, train a model and give it with -m");
  } else {
    lessons_in(data, arguments);
    evaluation = cross_validate_monitor(data, arguments.split.folds, monitor_options(arguments));
  }
  print_result(arguments.json ? monitor_evaluation_json(evaluation)
                              : evaluation_text(with_notes(evaluation)));
  if (!arguments.report.empty())
    write_file(arguments.report, evaluation_page(with_notes(evaluation), data_name(arguments)));
  return kExitFine;
}

}  // namespace telltale
