#pragma once

#include <cstdint>
#include <string>

namespace telltale::testing {

/// A simulated table of counters, a row every 0.1 s, with two runs of each program. Every other
/// program is malicious: during its burst it misses the cache far more often.
struct Simulation {
  int programs = 24;
  int rows = 60;
  int burst_begin = 20;
  int burst_end = 40;
  bool label_each_row = false;  ///< Only the rows of a burst are labelled malicious.
  bool two_behaviours = false;  ///< Half of the malicious programs miss branches instead.
  bool shuffle_labels = false;  ///< Between programs, so that they say nothing of behaviour.
  uint64_t seed = 1;

  std::string csv() const;
};

}  // namespace telltale::testing
