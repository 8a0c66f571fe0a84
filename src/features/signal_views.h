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

inline constexpr double kLargestSmallValue = 4095;
inline constexpr double kLongestNearStep = 65535;
inline constexpr double kNotSmall = 1 << 16;
inline constexpr double kFarStep = 1 << 20;
inline constexpr size_t kRecurrenceSpan = 64;

/// What motifs are made of. Like the views, it stays the same when memory moves by whole pages.
struct SignalChange {
  static constexpr int16_t kCounting = INT16_MIN;
  static constexpr int32_t kFarStride = static_cast<int32_t>(kFarStep) + 1;

  int32_t row;    ///< Of the recording. A slice's surroundings lie outside its rows.
  int32_t step;   ///< As in the view, or `kFarStride` for a far one repeated; 0 for a first value.
  int16_t value;  ///< A small one itself, else 4,096 plus its place in its page; or `kCounting`.
  uint8_t loop;   ///< How many changes ago the signal had this value; 0 if not lately.
  uint8_t stay;   ///< Cycles until the next change, up to 255.
};

struct SignalViews {
  std::vector<SignalChange> changes;  ///< One history after another.
  // A value for each of a recording's rows.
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
  uint8_t loop_closed_by(size_t change) const;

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
