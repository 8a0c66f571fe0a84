#pragma once

#include <vector>

#include "evaluate/evaluation.h"
#include "learn/monitor/train_monitor.h"

namespace telltale {

struct MonitorEvaluation {
  Evaluation runs;
  // Shares of the benign runs' frames.
  double frames_in_alerts = kMissing;
  double frames_lapsed = kMissing;  ///< A running program showed no state: the paper's measure.
  /// Of the malicious runs that were caught, those whose strongest alert names their program.
  double right_program = kMissing;
  bool simulated = false;
};

/// Runs with their classes.
struct MonitorData {
  std::vector<MonitoredRun> runs;
  std::vector<bool> is_malicious;

  /// Benign, and of one program.
  bool can_teach(size_t run) const { return !is_malicious[run] && runs[run].is_alone; }
};

MonitorEvaluation evaluate_monitor(const Monitor& monitor, const MonitorData& data,
                                   const Progress& progress);

/// Holds out whole runs: a monitor has to know the programs that it follows.
MonitorEvaluation cross_validate_monitor(const MonitorData& data, size_t most_folds,
                                         const MonitorOptions& options);

}  // namespace telltale
