#pragma once

#include <string>
#include <vector>

#include "features/spectra/frames.h"
#include "models/monitor/alert.h"

namespace telltale {

// In place of a frame's state.
inline constexpr int kIdle = -1;
inline constexpr int kInBetween = -2;

/// One benign run of one program, as training works on it.
struct Take {
  const MonitoredRun* run = nullptr;
  size_t program = 0;
  CaptureInfo info;  ///< Of rows, only the annotations.
  double duration_s = 0;
  /// The share of the signal's variance that is in slow steps of its level.
  double slow_share = 0;

  std::vector<Visit> visits;
  std::vector<SignalFrame> frames;
  std::vector<int> states;  ///< For each frame.
};

struct Corpus {
  std::vector<Take> takes;
  std::vector<std::string> programs;
  std::vector<std::vector<std::string>> state_names;  ///< For each program.
  /// A gap between two visits that is longer than this is a time without the program.
  double long_gap_s = 0;
  std::vector<std::string> warnings;

  bool has_rows() const { return takes[0].run->rows.has_value(); }
  /// Of the state whose visits are briefest.
  double shortest_visit_s() const;
};

/// Reads each run once, to learn its length and annotations. The runs must outlive the corpus.
Corpus survey_runs(const std::vector<MonitoredRun>& runs);

/// Fills in the takes' frames, of each only so many as the memory allows.
void cut_frames(Corpus& corpus, const FramePlan& plan);

}  // namespace telltale
