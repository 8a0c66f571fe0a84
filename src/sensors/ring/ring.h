#pragma once

#include "base/error.h"
#include "sensors/kernel/kernel.h"
#include "sensors/ring/records.h"

namespace telltale::sensors {

/// Appends the records that lie between two positions of a circular buffer. Positions only grow,
/// and a record may wrap around the end.
void decode_ring(std::span<const std::byte> data, uint64_t tail, uint64_t head, SampleLayout layout,
                 std::vector<Record>& out);

/// Says how to get more room for rings.
Error short_of_locked_memory(Kernel& kernel);

/// The buffer that all timers on one CPU write to.
///
/// It belongs to an idle event on our own process. A timer would not do as the owner, because it
/// hangs up when its thread exits, while other threads still write.
class Ring {
 public:
  /// The size for each ring on a machine with that many CPUs.
  static size_t preferred_bytes(size_t cpus);

  /// Settles for less than `bytes` if locked memory is short. Null if the CPU is offline.
  static std::unique_ptr<Ring> open(Kernel& kernel, int cpu, size_t bytes);

  Ring(Kernel& kernel, Descriptor owner, std::span<std::byte> memory)
      : kernel_(kernel), owner_(std::move(owner)), memory_(memory) {}
  ~Ring() { kernel_.unmap_ring(memory_); }
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;

  /// Becomes readable when the ring is half full.
  int fd() const { return owner_.get(); }
  size_t bytes() const;

  /// Appends all records, and returns the share of the ring that they filled.
  double drain(SampleLayout layout, std::vector<Record>& out);

  /// The kernel reports a loss only along with the next record, which may never come.
  bool may_hide_loss() const { return was_full_; }

 private:
  Kernel& kernel_;
  Descriptor owner_;
  std::span<std::byte> memory_;  ///< A page of control fields, then the data.
  bool was_full_ = false;
};

}  // namespace telltale::sensors
