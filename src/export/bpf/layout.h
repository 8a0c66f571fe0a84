#pragma once

#include <cstdint>

// What the kernel's program and its loader exchange. `source.cpp` declares the same in C.
namespace telltale::exporting::bpf {

/// A step ends at a tick, or within an eighth of its length of one if a timer has drifted.
inline constexpr int64_t kTicksInStep = 4;

/// Followed by a word for each input: the raw counts in one of its units.
struct Settings {
  int64_t start_ns = 0;
  int64_t step_ns = 0;
  /// The process to follow, in its own namespace. With 0, all that the counters count is taken.
  int64_t pid = 0;
  int64_t namespace_device = 0;
  int64_t namespace_inode = 0;
};

/// Of a step. Followed by a word for each input: the value that was scored.
struct Report {
  int64_t step = 0;
  int64_t last = 0;
  int64_t verdict = 0;
  int64_t log_odds = 0;
  int64_t alarm = 0;
  int64_t reading_ns = 0;  ///< For the counters of one CPU.
  int64_t scoring_ns = 0;
  int64_t unfollowed = 0;  ///< The tasks for which there was no room, so far.
};

}  // namespace telltale::exporting::bpf
