#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/progress.h"

namespace telltale {

struct SimulationOptions {
  std::vector<std::string> programs;  ///< By default all.
  size_t runs = 6;                    ///< To train on, of each program.
  size_t tests = 16;                  ///< Benign captures to test on, and as many infected ones.
  size_t cores = 0;                   ///< Active in a test; by default one to four in turn.
  bool copies = false;                ///< Two of a test's cores run the same program.
  double sample_rate_hz = 400e3;
  double snr_db = 20;
  bool measured_jitter = false;
  uint64_t seed = 1;
  Progress progress = ignore_progress;
};

/// Writes SigMF captures, marked as simulated, and the manifests train.csv, test.csv and, of both,
/// manifest.csv. Returns how many captures.
size_t write_simulation(const std::string& folder, const SimulationOptions& options);

}  // namespace telltale
