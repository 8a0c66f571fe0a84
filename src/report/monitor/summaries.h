#pragma once

#include <string>

#include "evaluate/monitor/evaluation.h"
#include "report/json.h"

namespace telltale {

std::string monitor_json(const Monitor& monitor);
std::string monitor_text(const Monitor& monitor);

std::string monitor_evaluation_json(const MonitorEvaluation& evaluation);
/// The evaluation of the runs, with the other figures among its notes.
Evaluation with_notes(const MonitorEvaluation& evaluation);

/// What `inspect` says of a capture.
struct CaptureSummary {
  /// Reads it to its end.
  CaptureSummary(Capture& capture, const MonitoredRun& listed);

  MonitoredRun run;
  CaptureInfo info;
  uint64_t samples = 0;
  uint64_t not_numbers = 0;
  std::complex<double> total;
  double power = 0;

  double duration_s() const { return static_cast<double>(samples) / info.sample_rate_hz; }
};

std::string captures_json(const std::vector<CaptureSummary>& captures);
std::string captures_text(const std::vector<CaptureSummary>& captures);

}  // namespace telltale
