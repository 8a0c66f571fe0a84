#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>

namespace telltale {

/// What the scheduler has counted of a process's threads.
struct Turns {
  int64_t ran_ns = 0;
  int64_t waited_ns = 0;  ///< Ready to run, while others did.
  int64_t count = 0;
};

/// Whether the turns between two readings are those of a process that is ready nearly all the time,
/// and gives the processor up as soon as it has it.
bool is_starved(const Turns& before, const Turns& after, int64_t passed_ns);

/// A loop that yields beside a busy one is scheduled all the time, and yet can take seconds to earn
/// one ordinary sample. This asks the scheduler about a process that gives none, less and less
/// often.
class Starvation {
 public:
  void add_sample() { ++samples_; }
  bool is_unfed() const { return fed_at_samples_ != INT64_MAX; }
  /// True if the process is found starved, and false once it has given enough samples since.
  std::optional<bool> check(pid_t pid, int64_t now_ns);

 private:
  Turns turns_;
  int64_t used_ns_ = 0;
  int64_t asked_ns_ = -1;
  int64_t pause_ns_ = 0;
  int64_t samples_ = 0;
  int64_t samples_when_checked_ = 0;
  int64_t fed_at_samples_ = INT64_MAX;
};

}  // namespace telltale
