#include "cli/monitor/runs.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "cli/monitor/commands.h"
#include "cli/outputs.h"
#include "formats/capture/listing.h"
#include "models/model_file.h"
#include "models/monitor/monitor_file.h"
#include "report/monitor/summaries.h"

namespace telltale {
namespace {

std::vector<MonitoredRun> recordings_at(const std::string& path, const Arguments& arguments) {
  std::vector<MonitoredRun> runs;
  const Reading reading = read_input(path, arguments);
  // Of one of Telltale's own recordings, the busiest process is followed.
  std::map<const live::Log*, size_t> place_of_log;
  for (const Recording& rows : reading.runs) {
    if (const live::Log* log = rows.columns().live_log.get()) {
      const auto [known, is_new] = place_of_log.try_emplace(log, runs.size());
      if (!is_new) {
        std::optional<Recording>& kept = runs[known->second].rows;
        if (kept && rows.row_count() > kept->row_count()) kept = rows;
        continue;
      }
    }
    runs.push_back({.name = reading.name_of(rows),
                    .label = std::string(rows.tag(kLabelTag)),
                    .program = std::string(rows.tag(kProgramTag)),
                    .rows = rows});
  }
  return runs;
}

}  // namespace

std::vector<MonitoredRun> captures_at(const std::string& path, const Arguments& arguments,
                                      bool expected) {
  std::vector<MonitoredRun> runs =
      list_captures(path, arguments.reading, capture_options(arguments), expected);
  for (MonitoredRun& run : runs) {
    run.open = [open = run.open, warned = std::make_shared<std::once_flag>()] {
      std::unique_ptr<Capture> capture = open();
      std::call_once(*warned, [&] {
        for (const std::string& warning : capture->info().warnings)
          print_warning(capture->info().name + ": " + warning);
      });
      return capture;
    };
  }
  return runs;
}

std::vector<MonitoredRun> runs_at(const std::string& path, const Arguments& arguments) {
  const std::vector<MonitoredRun> runs = captures_at(path, arguments, true);
  return runs.empty() ? recordings_at(path, arguments) : runs;
}

MonitorData read_monitor_data(const Arguments& arguments) {
  MonitorData data;
  for (const std::string& path : arguments.files)
    std::ranges::move(runs_at(path, arguments), std::back_inserter(data.runs));
  std::vector<Recording> labelled;
  for (MonitoredRun& run : data.runs) {
    labelled.emplace_back(run.name, Columns()).set_tag(std::string(kLabelTag), run.label);
    // "a+b" names two programs, and "g++" one.
    const size_t plus = run.program.find('+');
    run.is_alone &=
        plus == std::string::npos || plus + 1 == run.program.size() || run.program[plus + 1] == '+';
  }
  for (const LabelledRun& run : label_runs(labelled, arguments, Unlabelled::kAreBenign).runs)
    data.is_malicious.push_back(run.has_malicious());
  return data;
}

Monitor chosen_monitor(const Arguments& arguments) {
  if (arguments.model.empty()) {
    throw Error(
        "the built-in model knows no device's signal",
        "learn it from benign captures with: telltale train CAPTURES -o MODEL; then give -m MODEL");
  }
  if (arguments.in_integers) throw Error("--integer does not apply to monitors");
  return with_edited_graph(load_monitor(arguments.model), arguments);
}

Monitor with_edited_graph(Monitor monitor, const Arguments& arguments) {
  if (!arguments.signal.graph.empty()) load_graphs(arguments.signal.graph, monitor);
  return monitor;
}

void show_monitor(const Monitor& monitor, const Arguments& arguments) {
  if (!arguments.signal.save_graph.empty())
    write_file(arguments.signal.save_graph, graphs_to_text(monitor));
  print_result(arguments.json ? monitor_json(monitor) : monitor_text(monitor));
}

bool wants_monitor(const Arguments& arguments) {
  if (equal_ignoring_case(arguments.training.kind, kMonitorKind) ||
      is_monitor_file(arguments.model))
    return true;
  if (!arguments.files.empty() && names_captures(arguments.files[0], arguments)) return true;
  const SignalArguments& signal = arguments.signal;
  if (signal.graph.empty() && signal.save_graph.empty() && signal.monitor.network.empty())
    return false;
  throw Error("--graph, --save-graph and --network are for monitors of states",
              "train one with --kind marcnnet");
}

}  // namespace telltale
