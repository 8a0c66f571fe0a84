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
};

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
};

Finding explain(const Model& model, const Recording& recording, const Judgement& judgement,
                size_t most_reasons);

}  // namespace telltale
