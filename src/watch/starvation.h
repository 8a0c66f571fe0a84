#pragma once

#include <sys/types.h>

#include <cstdint>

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
  void add_sample() { was_sampled_ = true; }
  /// Whether the process has been found starved just now.
  bool check(pid_t pid, int64_t now_ns);

 private:
  Turns turns_;
  int64_t asked_ns_ = -1;
  int64_t pause_ns_ = 0;
  bool was_sampled_ = false;
};

}  // namespace telltale
