#pragma once

#include <string>
#include <vector>

#include "features/spectra/frames.h"
#include "models/monitor/network.h"
#include "models/monitor/state_graph.h"

namespace telltale {

/// Where a state's frames lie, if they are levels or rates and not spectra.
struct Profile {
  std::vector<float> centre;
  std::vector<float> spread;
  double until_s = HUGE_VAL;  ///< Of a state that belongs to starting up.
};

struct MonitoredProgram {
  StateGraph graph;

  // For spectra.
  cnn::Network network;
  /// For each state, the power that it adds in each band, and its strongest line.
  std::vector<std::vector<float>> lines;
  std::vector<double> loop_hz;

  // For levels and rates.
  std::vector<Profile> profiles;
};

/// Follows known programs through their states: MarCNNet (doi 10.1109/TC.2022.3184520). It learns
/// from benign runs alone, so it is no `Model`, which tells two classes apart.
struct Monitor {
  FramePlan plan;
  std::vector<MonitoredProgram> programs;
  double frame_s = 0;  ///< Usually.
  /// How long frames may hold what no state explains.
  double foreign_patience_s = 0;

  // For spectra.
  std::vector<float> ceiling;  ///< For each band, what noise and steady lines stay below.
  bool has_both_sidebands = true;
  // The carrier's power over the noise floor tells how noisy a frame is.
  float usual_carrier = 0;
  float clear_carrier = 0;  ///< With less, one frame does not suffice to see the faintest state.
  float least_carrier = 0;  ///< With less, that state drowns.

  // For levels and rates: how many spreads a frame may be from its state.
  float reach = 0;

  bool from_simulation = false;
  bool states_were_discovered = false;
  size_t runs = 0;
  uint64_t seed = 0;

  /// The time that one frame's samples cover, which overlaps its neighbours'.
  double span_s() const {
    return reads_spectra() ? static_cast<double>(plan.stft.span()) / plan.sample_rate_hz : frame_s;
  }
  bool reads_spectra() const { return plan.kind == FramePlan::Kind::kSpectra; }
};

}  // namespace telltale
