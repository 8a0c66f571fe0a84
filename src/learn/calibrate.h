#pragma once

#include <cstdint>
#include <vector>

#include "models/model.h"

namespace telltale {

/// Held-out margins beside the truth.
struct Outcomes {
  std::vector<double> margins;
  std::vector<uint8_t> malicious;

  void add(double margin, bool is_malicious) {
    margins.push_back(margin);
    malicious.push_back(is_malicious);
  }
};

/// Platt's scaling, with both classes weighing the same. With little data it stays near
/// `usual_slope`, and it never turns a model upside down.
Calibration calibrate(const Outcomes& outcomes, double usual_slope);

/// Outcomes far on the wrong side, such as mislabelled runs, pull Platt's line off the place where
/// errors are fewest. This moves the threshold back by counting errors softly: each for at most
/// one.
Calibration with_fewest_errors(Calibration calibration, const Outcomes& outcomes);

/// Moves the threshold down, if need be, to lie well below that share of the malicious outcomes.
Calibration with_recall(Calibration calibration, const Outcomes& outcomes, double recall);

/// From held-out margins of benign data alone: that share of them reach a score of one half, and
/// the median gets long odds against. These are ranks, not chances of malice.
Calibration calibrate_departures(const std::vector<double>& margins, double false_positive_rate);

struct Fitness {
  double log_loss = 0;
  double accuracy = 0;
  std::vector<float> losses;  ///< Each outcome's part of the log loss.

  /// By enough to matter, though perhaps by chance.
  bool beats(const Fitness& other) const;
  /// Among many candidates some win by chance, so one must gain more than the standard error of
  /// its gain on the same outcomes.
  bool clearly_beats(const Fitness& other) const;
};

/// The figures are balanced between the classes.
Fitness fitness_of(const Outcomes& outcomes, const Calibration& calibration);

}  // namespace telltale
