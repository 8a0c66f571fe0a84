#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "explain/finding.h"
#include "models/testimony.h"
#include "watch/row_judge.h"
#include "watch/standing.h"
#include "watch/suspects.h"
#include "watch/trace_review.h"

namespace telltale {

using live::OwnedTick;

/// The sequential test over one stream of rows: a process's, or the whole target's.
class Stream {
 public:
  /// What a row changed.
  struct Update {
    std::optional<double> log_odds;  ///< Of the window that it completed; missing if blind.
    double window_start_s = 0;
    std::optional<Finding> alarm;     ///< An incident began.
    std::optional<Finding> incident;  ///< One ended: the same finding, with its whole span.
    std::optional<Finding> denial;    ///< One ended that a second stage had denied.
    std::optional<Finding> activity;  ///< Once for a stream at most.
  };

  Update add(RowJudge& judge, live::Row row, const std::vector<OwnedTick>& ticks, size_t reasons);
  /// Time has passed without a row, and an alarm may have waited long enough for its trace.
  Update wait(RowJudge& judge, double now_s, size_t reasons);
  /// Ends the incident that is still going on, if any.
  Update close(RowJudge& judge, size_t reasons);

  /// A second stage has an episode to judge, or soon may.
  bool wants_trace(const Model& model) const {
    return model.second_stage && case_ && review_.wants_trace();
  }
  /// Evidence has begun to add up, and has not yet reached an alarm.
  bool is_suspicious() const;
  /// The sum of evidence that is still under suspicion.
  double pending() const { return is_suspicious() ? accumulator_.sum() : 0; }
  /// An alarm was raised, and its incident goes on.
  bool is_confirmed() const;
  /// The highest sum of evidence so far.
  double peak() const { return peak_; }
  /// Without the process, which a stream does not know.
  Standing standing(const Model& model) const;

 private:
  /// What is kept of an episode in order to explain it.
  struct Case {
    double start_s = 0;
    double end_s = 0;
    double alarm_s = kMissing;
    Testimony testimony;
    live::Row telling_row;
    bool is_told = false;
    Suspects suspects;
  };

  void gather(const Model& model, const Judgement& window);
  void settle(RowJudge& judge, const Episode& episode, double now_s, bool has_ended, size_t reasons,
              Update& update);
  Finding incident(RowJudge& judge, const Episode& episode, size_t reasons) const;
  std::optional<Finding> note_activity(const Model& model, const Judgement& window);

  std::vector<live::Row> rows_;                 ///< The latest window's.
  std::deque<std::vector<OwnedTick>> unfiled_;  ///< Their ticks that no case has yet.
  size_t rows_seen_ = 0;
  Accumulator accumulator_;
  std::optional<Case> case_;
  TraceReview review_;
  double peak_ = -HUGE_VAL;
  Votes activities_;
  double activity_start_s_ = 0;
  std::string activity_;  ///< Once it has been told.
};

}  // namespace telltale
