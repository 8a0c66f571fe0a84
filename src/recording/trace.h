#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "recording/channel.h"
#include "recording/signal.h"

namespace telltale {

/// The source's own time or number for each cycle. An even pace costs no memory.
class Stamps {
 public:
  void add(double stamp);
  double at(size_t row) const;
  size_t size() const { return size_; }
  size_t bytes() const { return paces_.size() * sizeof(Pace); }

 private:
  struct Pace {
    size_t first_row;
    double first;
    double step;

    double at(size_t row) const { return first + step * static_cast<double>(row - first_row); }
  };

  std::vector<Pace> paces_;
  size_t size_ = 0;
};

struct TraceSignal {
  std::string name;
  Signal values;
  std::vector<std::string> aliases;  ///< Other names of the same wires.
  bool is_real = false;              ///< The bits are those of a double.
};

/// A place where the source lost cycles.
struct TraceGap {
  size_t row = 0;  ///< The first after it.
  std::string why;
};

/// A table of signals by cycles. A cycle is whatever the source steps by: a clock edge, a branch,
/// a sample or a breakpoint. Rows here count from the start of the whole trace; those of a slice
/// start at `Recording::first_row`.
struct Trace {
  /// Each is also a channel of kind `kSignal`, and those are the last of the recording's channels.
  std::vector<TraceSignal> signals;

  // The rest says where and when, and is never evidence.
  Stamps stamps;
  double tick_s = kMissing;  ///< The unit of the stamps; missing if they only number the cycles.
  double start_stamp = kMissing;  ///< Where the source begins, perhaps before its first cycle.
  double end_stamp = kMissing;
  Signal sites{32};                       ///< Indexes of `SampleLog::sites`.
  Signal threads{32};                     ///< Indexes of `SampleLog::threads`.
  std::optional<size_t> program_counter;  ///< The signal whose name says that it is one.
  std::vector<TraceGap> gaps;
  /// Rows that do not follow on from the one before: after a gap, or the first of a new capture.
  std::vector<uint32_t> breaks;
  std::string clock;            ///< The signal whose rising edges are the cycles, if one is.
  size_t declared_signals = 0;  ///< All that the source names, chosen or not.

  size_t cycles() const { return stamps.size(); }
  bool has_times() const { return !is_missing(tick_s); }
  /// When a cycle began, from the start of the run; for `cycles()`, when the run ended. Missing
  /// without times.
  double time_s(size_t row) const {
    return ((row < cycles() ? stamps.at(row) : end_stamp) - start_stamp) * tick_s;
  }
};

}  // namespace telltale
