#pragma once

#include "sensors/events/opening.h"
#include "sensors/events/reading.h"

namespace telltale::sensors {

/// Counts events over the whole target, interval by interval.
///
/// Each event stands alone. In a group, one that found no counter would silence all the others.
class Counters {
 public:
  Counters(Kernel& kernel, std::vector<Event> events)
      : kernel_(kernel), events_(std::move(events)), said_blind_(events_.size()) {}

  size_t descriptors_per_place() const;

  /// Counts in a thread and all that it starts, or on a CPU.
  void add(Place place, Start start);
  void remove_cpu(int cpu);
  void clear() { sites_.clear(); }

  /// Appends a `Trouble` for each event that is open nowhere.
  void report_uncounted(std::vector<Observation>& out) const;
  /// Appends the `Counts` since the last call, after a `Trouble` for each event that went blind.
  void read(int64_t time_ns, std::vector<Observation>& out);

 private:
  struct Reading {
    uint64_t count = 0;
    EventTimes times;
  };

  /// One event in one place.
  struct Counter {
    struct Part {
      Descriptor file;
      Reading last = {};
    };

    std::vector<Part> parts;  ///< Several for a task that moves between kinds of core.
    uint64_t waited_ns = 0;   ///< For a hardware counter, in all.
    uint64_t starved_ns = 0;  ///< Since it last ran.
  };

  struct Site {
    int cpu = Place::kAny;
    std::vector<Counter> counters = {};  ///< One for each event.
  };

  Counter open(const Event& event, Place place, Start start);
  std::optional<Reading> advance(Counter& counter);
  double read_event(size_t index);
  bool is_starved(size_t index) const;

  Kernel& kernel_;
  std::vector<Event> events_;
  std::vector<bool> said_blind_;
  std::vector<Site> sites_;
};

}  // namespace telltale::sensors
