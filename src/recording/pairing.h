#pragma once

#include <optional>
#include <vector>

#include "recording/recording.h"

// The cascade of Pan, Sheldon and Mishra: counters pick a span, and a trace of it confirms or
// denies.
namespace telltale {

enum class Join {
  kTime,
  kFunctions,  ///< The functions that the counters' probes or samples name, wherever the trace is
               ///< in them.
};

/// The trace that goes with a recording of counters.
struct Pairing {
  Recording trace;
  Join join = Join::kTime;
  double offset_s = 0;  ///< The time in the counters' run at which the trace starts.
};

/// Joins by time if there is an offset or both have times, and else by functions, unless `join`
/// says which. Two recordings on perf's clock need no offset. Throws if they cannot be joined.
void pair_with_trace(Recording& counters, const Recording& trace, std::optional<Join> join = {},
                     std::optional<double> offset_s = {});

/// Rows `begin` up to `end`, as `Recording::slice` takes them.
struct RowSpan {
  size_t begin = 0;
  size_t end = 0;

  bool operator==(const RowSpan&) const = default;
};

/// The rows of the paired trace that show this span of the counters' time, in order. None if the
/// trace did not see it. A missing time stands for that end of the run.
std::vector<RowSpan> paired_rows(const Recording& counters, double start_s, double end_s);

}  // namespace telltale
