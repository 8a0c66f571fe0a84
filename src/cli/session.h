#pragma once

#include <memory>
#include <string>

#include "cli/commands.h"
#include "watch/session.h"
#include "watch/watcher.h"

// Measuring the target of the command line.
namespace telltale {

bool has_target(const Arguments& arguments);
/// Throws unless there is exactly one.
Target target_of(const Arguments& arguments);
std::string target_name(const Arguments& arguments);

/// Throws unless the command line names either files or a target.
void require_files_or_target(const std::string& verb, const Arguments& arguments);

/// It records to `arguments.output` unless that is empty.
Session open_session(const Arguments& arguments, SensorOptions options);

/// Watches with both stages, and returns the verdict on all of it.
Finding watch_target(const Model& model, const Arguments& arguments, WatchOptions options);

/// Measures as a model needs, close looks included, and keeps all that was seen.
std::shared_ptr<const live::Log> log_target(const Model& model, const Arguments& arguments);

}  // namespace telltale
