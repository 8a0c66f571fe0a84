#pragma once

#include <chrono>
#include <cstdint>
#include <unordered_map>

#include "sensors/sensor.h"

namespace telltale {

/// Samples suspicious processes densely, so that their evidence comes sooner, for or against.
///
/// A close look slows a process by a few percent while it lasts. So each process earns time for
/// such looks at a small fixed rate, and one that has spent it is judged from ordinary samples.
class SecondStage {
 public:
  explicit SecondStage(Sensor& sensor) : sensor_(sensor) {}

  /// Takes effect at the next `steer`.
  void suspect(int32_t pid, bool suspicious);
  /// Such a process needs denser looks, and may need one before it can be suspected at all.
  void note_hardly_seen(int32_t pid, bool needs_look);
  /// A look at such a process lasts while it is starved, and is free, since it hardly runs.
  void note_starved(int32_t pid, bool starved);
  /// Starts and ends looks. Returns how long to wait for the next samples.
  std::chrono::milliseconds steer();

 private:
  using Clock = std::chrono::steady_clock;

  struct Suspect {
    bool suspicious = false;
    bool looking = false;
    bool hardly_seen = false;
    double starved_left_s = 0;
    double glance_left_s = 0;
    double spent_s = 0;

    bool pays() const { return looking && starved_left_s <= 0; }
  };

  Sensor& sensor_;
  std::unordered_map<int32_t, Suspect> suspects_;
  bool is_first_ = true;
  Clock::time_point steered_ = Clock::now();
};

}  // namespace telltale
