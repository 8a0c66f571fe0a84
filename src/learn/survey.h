#pragma once

#include <string>
#include <vector>

#include "learn/dataset.h"

namespace telltale {

struct ChannelSurvey {
  std::string name;
  bool is_level = false;
  bool is_sampled = false;
  bool has_user_part = false;  ///< Its user-mode part can be told from the whole.
  size_t runs = 0;             ///< That counted it.
  double total = 0;
  size_t malicious_runs = 0;
  bool is_signal = false;
  std::vector<uint64_t> motifs;  ///< Those that `screen_motifs` found telling in this signal.
  size_t active_runs = 0;        ///< In which it occurred.
  size_t well_sampled_runs = 0;  ///< In which its total rests on more than a handful of samples.
};

/// What training data has to offer.
struct Survey {
  /// By name. Left out are those that count nothing, and those that many benign runs lack but no
  /// malicious one does: a model would learn that blind means clean.
  std::vector<ChannelSurvey> channels;
  bool sample_groups = false;   ///< Rows are groups of timer samples, so their times mean nothing.
  bool timed = false;           ///< Every run has a duration.
  bool lengths_differ = false;  ///< If not, a total says no more than a rate.
  double step_s = 0;            ///< The finest step that every run can give; 0 without times.
  size_t typical_steps = 1;     ///< In a run.
  /// Every run is a trace. The channels are then its signals, less those that only tell the time.
  bool traces = false;
};

/// Throws if nothing was counted.
Survey survey(const Dataset& dataset);

}  // namespace telltale
