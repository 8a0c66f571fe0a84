#pragma once

#include <cmath>

#include "models/judge.h"

// What a second stage's judgement of a trace does to the first stage's alarm, stored or live.
// Where there is no trace, that judgement is an empty one.
namespace telltale {

/// Blind is never clean, so an incident stands unless its trace is judged benign.
inline bool denies(const Judgement& second) { return second.verdict == Verdict::kBenign; }

inline bool confirms(const Judgement& second) { return second.verdict == Verdict::kMalicious; }

/// A cascade is as sure as its less sure stage.
inline double cascade_score(double first_score, const Judgement& second) {
  return std::fmin(first_score, second.score);
}

}  // namespace telltale
