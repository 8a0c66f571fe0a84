#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/judge.h"

namespace telltale {

struct Reason {
  std::string feature;
  double value = kMissing;
  double typical = kMissing;  ///< In benign training data.
  double contribution = 0;    ///< To the log-odds.
  /// For a trace, `feature` is a signal. This is its strongest feature, whose values are given.
  std::string aspect;
  /// "large" or "far", in place of a value of a signal that a model does not see exactly.
  std::string_view value_word;
  std::string_view typical_word;
};

/// Why a feature vector got its score. The baseline, the reasons' contributions and the rest add
/// up to its log-odds.
struct Why {
  std::vector<Reason> reasons;  ///< The strongest for the verdict first.
  double baseline = 0;
  double rest = 0;
  std::vector<std::string> path;  ///< The tests on the way down, if the model is one tree.
};

/// A span of time and, where the recording knows it, the code that ran most in it.
struct Place {
  double start_s = kMissing;
  double end_s = kMissing;
  std::optional<Window> rows;  ///< In place of times, if the recording has none.
  std::optional<Thread> thread;
  std::optional<Site> site;
  std::optional<Window> cycles;  ///< Of a trace: counted from 0, or as its source numbers them.
  double weight = kMissing;      ///< Its share of the log-odds, where that was worked out.
};

/// What the second stage of a cascade made of the first one's alarm.
enum class Confirmation : uint8_t { kNotAsked, kConfirmed, kDenied, kNoTrace };

/// What Telltale says of a run.
struct Finding {
  std::string run;
  Verdict verdict = Verdict::kUnknown;
  double score = kMissing;
  std::string behaviour;
  std::string activity;
  Blindness blindness;
  std::optional<Why> why;
  std::vector<Place> where;   ///< Strongest first.
  double alarm_s = kMissing;  ///< When a watcher's evidence reached the alarm level.
  std::string trouble;        ///< In a finding about the watcher itself: "lost", "blind", ...
  Confirmation confirmation = Confirmation::kNotAsked;
};

/// What had the last word on a run: its own judgement, or a second stage's of its trace.
struct Grounds {
  const Model& model;
  const Recording& recording;
  const Judgement& judgement;
  double offset_s =
      0;  ///< From the times of `recording` to the run's; missing if they do not join.

  void move_to_run_time(std::vector<Place>& places) const;
};

Grounds grounds_of(const Model& model, const Recording& recording, const Judgement& judgement);

Finding explain(const Model& model, const Recording& recording, const Judgement& judgement,
                size_t most_reasons);

}  // namespace telltale
