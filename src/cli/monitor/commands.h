#pragma once

#include "cli/commands.h"

// The commands as they are for signal captures and monitors, to which the usual ones hand over.
namespace telltale {

/// Whether the model is a monitor, or one is to be trained, or the files are captures.
bool wants_monitor(const Arguments& arguments);

/// For a command that has no such form: throws if `wants_monitor`.
void refuse_monitor(const std::string& verb, const Arguments& arguments);

int train_monitor_command(const Arguments& arguments);
int eval_monitor_command(const Arguments& arguments);
/// With `explains`, as `explain`.
int scan_monitor_command(const Arguments& arguments, bool explains);
int watch_monitor_command(const Arguments& arguments);
/// Throws unless there are some, and no target.
void require_followed_files(const std::vector<std::string>& files, const Arguments& arguments);
/// False, and does nothing, if the path is neither a monitor nor captures.
bool inspect_signal(const std::string& path, const Arguments& arguments);

}  // namespace telltale
