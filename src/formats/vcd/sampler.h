#pragma once

#include <optional>
#include <vector>

#include "formats/vcd/selection.h"
#include "recording/trace_builder.h"

namespace telltale::formats {

/// Turns changes over time into cycles. A cycle holds the values as they stand once the time of a
/// rising edge has settled, which is what a waveform viewer shows at that edge. Without a clock,
/// each time stamp is a cycle.
class VcdSampler {
 public:
  VcdSampler(const ReadJob& job, const VcdHeader& header, const VcdSelection& selection);

  bool wants(uint32_t code) const { return first_targets_[code] != first_targets_[code + 1]; }
  /// A variable of a code that is wanted.
  const VcdVariable& variable_of(uint32_t code) const;
  void set(uint32_t code, Words value);
  void move_to(double stamp);
  /// Cycles go unseen from here until the clock is dumped again.
  void pause();

  double stamp() const { return stamp_; }
  Recording finish(std::string cut_short);

 private:
  static constexpr uint32_t kWhole = kNoIndex;
  static constexpr uint32_t kClock = kNoIndex;
  struct Target {
    uint32_t signal;  ///< Or `kClock`.
    uint32_t bit;     ///< Or `kWhole`.
  };
  /// A signal that comes bit by bit.
  struct Bus {
    std::vector<uint64_t> bits;
    std::vector<bool> known;
    size_t known_count = 0;
  };

  void link_codes();
  TraceBuilder new_builder() const;
  Words set_bit(const Target& target, Words value);
  void end_time(double next_stamp);

  const ReadJob& job_;
  const VcdHeader& header_;
  const VcdSelection& selection_;
  std::vector<Target> targets_;
  std::vector<uint32_t> first_targets_;  ///< For each code, and one more.
  std::vector<Bus> buses_;

  std::optional<TraceBuilder> by_edge_;
  /// Kept until a clock that was chosen by its name proves to run.
  std::optional<TraceBuilder> by_stamp_;
  double first_stamp_ = kMissing;
  double stamp_ = kMissing;
  bool clock_is_high_ = false;
  bool clock_rose_ = false;
  bool is_paused_ = false;
};

}  // namespace telltale::formats
