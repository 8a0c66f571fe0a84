#pragma once

#include <cstdint>

#include "recording/live.h"

namespace telltale {

/// Whether the code lies in a loop that times flushes, loads or walks.
bool is_in_probe(const live::Code& code);
/// Whether its function takes such a measurement itself.
bool takes_measurement(const live::Code& code);

/// One sample in a probe is no evidence, but is worth a short look at its process at once. Waiting
/// for a window of them would take a higher sample rate, which every program pays for.
class Leads {
 public:
  void add(const live::Tick& tick);
  bool is_open() const { return ticks_ < closes_at_; }
  /// Many of its samples were in a probe, and they were too few in all to raise an alarm.
  bool is_unresolved() const;

 private:
  uint64_t ticks_ = 0;
  uint64_t in_probe_ = 0;
  uint64_t closes_at_ = 0;
  uint64_t next_at_ = 0;
};

}  // namespace telltale
