#pragma once

#include <string>
#include <vector>

#include "models/monitor/follower.h"
#include "report/html/markup.h"
#include "report/monitor/spectrogram.h"

namespace telltale {

/// All that a page shows of a run.
struct RunPicture {
  std::string run;
  Spectrogram spectrogram;
  std::vector<Strip> scores;  ///< For each program, from 0 to 1.
  Followed followed;

  void add_scores(const SignalFrame& frame, const StateScores& of_frame);
};

/// Without a monitor, only the signal.
std::string monitor_page(const RunPicture& picture, const Monitor* monitor);

/// The alerts that figures mark, each with its words.
using Marks = std::vector<std::pair<Alert, std::string>>;

Html signal_sections(const Spectrogram& spectrogram, double duration_s, const Marks& marks);

}  // namespace telltale
