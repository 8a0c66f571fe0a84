#pragma once

#include <span>
#include <vector>

#include "explain/finding.h"
#include "watch/row_judge.h"

namespace telltale {

/// Gathers the trace of one episode, and has a model's second stage confirm or deny its alarm.
///
/// A denial covers only what the trace showed, so an incident that goes on is traced again, less
/// and less often, until one trace confirms it.
class TraceReview {
 public:
  /// When an episode raised its alarm, and how far its evidence reaches.
  struct Alarm {
    double raised_s = 0;
    double end_s = 0;
  };

  void add(std::span<const live::OwnedTick> ticks);
  void forget_before(double time_s);

  /// Judges the trace if it is whole, if the alarm has waited long enough, or if `is_last`.
  void consider(RowJudge& judge, const Alarm& alarm, double now_s, bool is_last, size_t reasons);

  bool wants_trace() const { return !stands() && !is_resting_; }
  /// Whether the alarm is to be told.
  bool stands() const;
  /// Puts the second stage's word into the first stage's finding.
  void amend(Finding& finding) const;

 private:
  void take_verdict(const Model& model, const Judgement& second, size_t reasons);

  std::vector<live::OwnedTick> traced_;  ///< The earliest that no review has seen.
  Confirmation confirmation_ = Confirmation::kNotAsked;
  Judgement second_;  ///< Only its verdict and score.
  std::optional<Why> why_;
  bool is_resting_ = false;
  double rest_s_ = 0;
  double rests_until_s_ = 0;
};

}  // namespace telltale
