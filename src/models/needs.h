#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "features/plan.h"
#include "recording/recording.h"

namespace telltale {

/// Why there is no verdict, and what to do about it.
struct Blindness {
  std::string reason;
  std::string hint;

  static Blindness of_cut(const std::string& cut_short) {
    return {cut_short, "what is missing may hold an attack: get the whole recording"};
  }
};

/// How a run's rows lie in time.
struct Spacing {
  /// A row that lasts more than this many typical ones is a hole.
  static constexpr double kRowsInHole = 10;

  double typical_row_s = kMissing;
  double time_coverage = 1;  ///< The share of the run that is not holes.
};

/// The poorest recording that a model has learned from. It copes with those gaps and no others.
struct Needs {
  /// For each input, the least share of a run that had it; 0 if some run lacked it.
  std::vector<double> coverage;
  size_t fewest_inputs = 0;
  double shortest_s = 0;     ///< 0 if some run had no times.
  size_t fewest_rows = 0;    ///< Stands in for the duration where there are no times.
  double time_coverage = 1;  ///< The least share of a run that was not holes between rows.
  bool active = true;        ///< Whether every run counted something other than zero.
  bool periods = true;       ///< Whether samples stood for events, or only for themselves.

  static Needs of(const Recording& recording, const Frame& frame);
  void lower_to(const Needs& other);

  /// What makes every score of this recording meaningless. A stream keeps no rows, and so gives
  /// their `spacing` beside a recording that sums them up.
  std::optional<Blindness> lacks(const FeaturePlan& plan, const Recording& recording,
                                 const Frame& frame, const Spacing* spacing = nullptr) const;
  /// What could hide an attack, though one that is seen all the same still counts.
  std::optional<Blindness> gaps(const FeaturePlan& plan, const Recording& recording,
                                const Frame& frame, const Spacing* spacing = nullptr) const;
  /// Whether every input that is always there has a value within the window.
  bool sees(const Frame& frame, Window window) const;
};

}  // namespace telltale
