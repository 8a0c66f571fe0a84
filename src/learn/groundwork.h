#pragma once

#include <optional>
#include <string>
#include <vector>

#include "learn/candidates.h"
#include "learn/validate.h"

namespace telltale {

/// One thing that was tried.
struct Trial {
  std::string features;
  std::string kind;
  Fitness fitness;
  bool chosen = false;
};

struct Finalist {
  Candidate candidate;
  std::vector<RunWindows> runs;  ///< One for each run of the folds.
  /// How the first kind did on it, if that had to choose between several.
  std::optional<Validation> scouted;
  bool only_if_asked = false;  ///< It is for a kind that the user names.

  bool judges_whole_runs() const { return candidate.judges_whole_runs(); }
  /// Whether it takes the holder's place with these results. Among windows, or among whole runs,
  /// it must win clearly. Whole runs need only beat windows: a few runs decide between the two, so
  /// a gain is seldom clear, and whole runs hold more evidence.
  bool displaces(const Fitness& own, const Finalist& holder, const Fitness& holders) const {
    return judges_whole_runs() && !holder.judges_whole_runs() ? own.beats(holders)
                                                              : own.clearly_beats(holders);
  }
};

/// The choices of training that do not depend on the kind: events, window and features. Kinds
/// that share it are compared on equal terms, and pay for it once.
struct Groundwork {
  Folds folds;
  size_t benign_runs = 0;
  size_t malicious_runs = 0;
  /// The best candidate for the first kind. If that has windows, the best one of whole runs
  /// follows: weaker kinds often cannot judge a window, which holds less evidence. Last may
  /// come the bare counts, on which a linear kind sometimes does better than on their logarithms.
  /// For an export, those two come first instead.
  std::vector<Finalist> finalists;
  std::vector<Trial> trials;
};

/// For kinds that read sequences, or for the others.
Groundwork lay_groundwork(const Dataset& dataset, TrainOptions options, bool sequences);

}  // namespace telltale
