#pragma once

#include <span>
#include <vector>

#include "recording/capture.h"
#include "simulate/programs.h"

namespace telltale::simulate {

struct Bench {
  double sample_rate_hz = 0;
  /// One sideband of a usual loop over the noise in 1 kHz, with one core active.
  double snr_db = 0;
  /// Relative times of real iterations, kernel by kernel. If empty, jitter is drawn at random.
  std::vector<std::span<const float>> timings;
};

/// The signal model of MarCNNet's section 2, in a receiver tuned near the clock: a drifting carrier
/// that each core's loop modulates, with harmonics, jitter and interrupts; other transmitters; and
/// noise that rises with the number of active cores.
std::vector<Iq> emanation_of(const std::vector<Script>& cores, double duration_s,
                             const Bench& bench, Random& random);

}  // namespace telltale::simulate
