#pragma once

#include <string>
#include <vector>

#include "cli/commands.h"
#include "evaluate/monitor/evaluation.h"

namespace telltale {

/// None if the path holds no captures. With `expected`, a column of numbers is one.
std::vector<MonitoredRun> captures_at(const std::string& path, const Arguments& arguments,
                                      bool expected);

/// Its captures, or else its recordings.
std::vector<MonitoredRun> runs_at(const std::string& path, const Arguments& arguments);

/// All of `arguments.files`. Runs without a label are benign.
MonitorData read_monitor_data(const Arguments& arguments);

/// The one that `-m` names, with the graph that `--graph` names.
Monitor chosen_monitor(const Arguments& arguments);
Monitor with_edited_graph(Monitor monitor, const Arguments& arguments);

/// Prints it, and writes the graph that `--save-graph` asks for.
void show_monitor(const Monitor& monitor, const Arguments& arguments);

}  // namespace telltale
