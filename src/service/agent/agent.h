#pragma once

#include <cmath>
#include <string>

#include "explain/finding.h"
#include "recording/live.h"
#include "service/service.h"
#include "watch/session.h"

// The ways in which `watch` runs. Each returns its verdict on all that it saw.
namespace telltale {

struct WatchJob {
  std::string record;  ///< A file for all that is measured.
  double duration_s = HUGE_VAL;
  bool has_view = false;
};

/// Measures the target of the settings, with both stages.
Finding watch_live(Service& service, const WatchJob& job);

/// The same with the model's BPF export in that folder, which counts and scores in the kernel.
Finding watch_in_kernel(Service& service, const WatchJob& job, const std::string& export_folder);

/// `speed` 1 keeps the pace at which it was recorded.
Finding watch_replay(Service& service, const WatchJob& job, const live::Log& log, double speed);

/// Throws unless the settings have one.
const Target& target_in(const Settings& settings);

/// What a session tells the service of.
SessionOptions session_options(Service& service, const WatchJob& job);

}  // namespace telltale
