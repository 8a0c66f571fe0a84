#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "watch/live_source.h"
#include "watch/recorder.h"
#include "watch/second_stage.h"
#include "watch/stopper.h"

namespace telltale {

struct SessionOptions {
  std::string record;  ///< A file for all that is measured.
  double duration_s = HUGE_VAL;
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  Recorder::OnFailure on_record_failure;
};

/// Measures a target until it ends, its time is up, or a signal says stop.
class Session {
 public:
  using Consume = std::function<void(const live::Event&)>;

  Session(const Target& target, const SensorOptions& sensing, SessionOptions options);

  const std::string& run() const { return run_; }
  const live::Header& header() const { return source_.header(); }
  int64_t now_ns() const { return source_.end().time_ns; }
  double time_left_s() const { return options_.duration_s - live::seconds(now_ns()); }
  /// A `WatchOptions::on_suspicion` that has suspects looked at closely.
  std::function<void(int32_t pid, bool suspicious)> steering();

  /// Waits for a tenth of a second at most. Returns false when it is time for `end`.
  bool poll(const Consume& consume);
  void end(const Consume& consume);
  /// Both of those.
  void run_to_end(const Consume& consume);

  /// Of a command that has ended.
  std::optional<int> exit_status() { return source_.sensor().exit_status(); }

 private:
  SessionOptions options_;
  std::string run_;
  LiveSource source_;
  SecondStage second_stage_;
  Recorder recorder_;
  Stopper stopper_;
  std::vector<live::Event> events_;
};

/// What to call the run. Of a command, only the program: its arguments may hold secrets.
std::string name_of(const Target& target);

/// Returns the target, having done what must be done before a command is let run.
const Target& prepared(const Target& target, const SessionOptions& options);

}  // namespace telltale
