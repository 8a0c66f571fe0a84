#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/commands.h"
#include "formats/live/writer.h"
#include "watch/live_source.h"
#include "watch/second_stage.h"
#include "watch/watcher.h"

namespace telltale {

/// Measures the target of the command line until it ends, its time is up, or a signal says stop.
class Session {
 public:
  /// Records to `arguments.output` unless that is empty.
  Session(const Arguments& arguments, SensorOptions options);

  const live::Header& header() const { return source_.header(); }
  SecondStage& second_stage() { return second_stage_; }

  void run(const std::function<void(const live::Event&)>& consume);

  /// Of a command that has ended.
  std::optional<int> exit_status() { return source_.sensor().exit_status(); }

 private:
  double duration_s_;
  LiveSource source_;
  SecondStage second_stage_;
  std::optional<LiveWriter> writer_;
};

/// Watches the target of the command line with both stages, and returns the verdict on all of it.
Finding watch_target(const Model& model, const Arguments& arguments, WatchOptions options);

/// The same with the model's BPF export, which counts and scores in the kernel.
Finding watch_in_kernel(Model model, const Arguments& arguments, WatchOptions options);

/// Measures the target as a model needs, close looks included, and keeps all that was seen.
std::shared_ptr<const live::Log> log_target(const Model& model, const Arguments& arguments);

/// Throws unless the command line names either files or a target.
void require_files_or_target(const std::string& verb, const Arguments& arguments);

bool has_target(const Arguments& arguments);

/// What to call the run. Of a command, only the program: its arguments may hold secrets.
std::string target_name(const Arguments& arguments);

}  // namespace telltale
