#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "learn/trees/bins.h"
#include "learn/trees/splitter.h"

namespace telltale {

/// What makes one threshold of a feature better than another. Merits are in nats times weight.
enum class CutMerit : uint8_t {
  kEntropy,   ///< The fall in the entropy of the rows that have a value.
  kCoverage,  ///< FOIL's gain in keeping only one side, for a rule that seeks malicious rows.
};

/// A feature's best threshold.
struct FeatureCut {
  float merit = 0;  ///< 0 if no threshold helps.
  uint32_t feature = 0;
  uint8_t last_left_bin = 0;
  bool keeps_right = false;  ///< For `kCoverage`.
  float left_weight = 0;
  float present_weight = 0;  ///< Of the rows that have a value.
  float choices = 0;         ///< How many thresholds were allowed.
};

/// Finds every feature's best threshold, leaving `least_weight` on each side. A vector's lanes
/// follow different features through their histograms, which makes the logarithms cheap.
void scan_cuts(const Bins& bins, std::span<const Entry> entries, CutMerit merit, float least_weight,
               std::vector<FeatureCut>& cuts);

}  // namespace telltale
