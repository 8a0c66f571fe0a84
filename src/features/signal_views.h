#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "recording/recording.h"

// A register may hold a pointer, whose base is drawn anew for each run, or a count of time. So a
// model never sees its bits, only three views that neither can move:
//
// - `kSmallValue`: the value, if it lies within a page of zero, where no pointer does, and is not
//   part of a long count upwards; else `kNotSmall`.
// - `kStep`: the change since the cycle before, if it is short enough to stay within one region
//   of memory; else `kFarStep`.
// - `kRecurrence`: on a change to a value that the signal held a few changes ago, how many rounds
//   of that loop fit into `kRecurrenceSpan` changes; else 0.
//
// All are whole numbers, and missing where the signal is.
namespace telltale {

inline constexpr double kNotSmall = 1 << 16;
inline constexpr double kFarStep = 1 << 20;
inline constexpr size_t kRecurrenceSpan = 64;

/// A value for each of a recording's rows.
struct SignalViews {
  std::vector<double> small_value;
  std::vector<double> step;
  std::vector<double> recurrence;
};

/// Views the signals of one trace. Each thread has its own history, which starts afresh at a
/// break. A slice is seen with up to 1,024 cycles on either side of it.
class SignalViewer {
 public:
  explicit SignalViewer(const Recording& recording);

  /// Lasts until the next call.
  const SignalViews& view(const TraceSignal& signal);

 private:
  struct Change {
    uint64_t value;
    int64_t step;
    uint32_t place;  ///< In the lane.
    bool is_counting = false;
  };

  void view_lane(std::span<const uint32_t> rows, uint32_t width);
  void mark_counting(uint32_t width);
  double recurrence(size_t change) const;

  size_t begin_;  ///< The rows of the trace that are looked at.
  size_t end_;
  size_t lead_;  ///< How many of them come before the recording's own.
  size_t own_;
  /// Lanes, one after another: rows, from `begin_`, that follow on from each other.
  std::vector<uint32_t> lane_rows_;
  std::vector<size_t> lane_ends_;

  std::vector<uint64_t> values_;
  std::vector<uint8_t> known_;
  std::vector<Change> changes_;
  SignalViews views_;
};

/// Whether a signal only tells the time: it is named so, or it moves on at an even pace for most
/// of the trace and never goes back, as clocks, cycle counters and timestamps do.
bool is_free_running(const Trace& trace, const TraceSignal& signal);

}  // namespace telltale
