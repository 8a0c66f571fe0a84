#pragma once

#include <optional>
#include <span>
#include <variant>

#include "sensors/events/reading.h"
#include "sensors/observations.h"

struct perf_event_attr;

namespace telltale::sensors {

/// The optional parts of a sample. All timers of a sensor agree on them, as they share rings.
struct SampleLayout {
  bool counts = false;
  bool registers = false;
  bool stack = false;
};

struct SampleRecord {
  TimerSample sample;  ///< Without `counts` and `dense`, which the bytes do not give.
  uint64_t timer_id = 0;
  bool has_user_mode = false;  ///< Kernel threads and the idle task have none.
  GroupReading reading;
};

/// A new thread; or a new process, if `tid` equals `pid`.
struct ThreadStart {
  pid_t pid = 0;
  pid_t tid = 0;
  pid_t parent_pid = 0;
  pid_t parent_tid = 0;
};

struct ThreadEnd {
  pid_t pid = 0;
  pid_t tid = 0;
};

struct Loss {
  uint64_t records = 0;
};

struct Throttle {};

/// One message from the kernel. Times inside `body` are left for whoever puts records in order.
struct Record {
  using Body = std::variant<SampleRecord, Mapping, Exec, ThreadStart, ThreadEnd, Loss, Throttle>;

  int64_t time_ns = 0;
  Body body;
};

/// Asks an event for records in the form that `decode_record` reads.
void request_layout(SampleLayout layout, perf_event_attr& attr);

/// Empty for a record that is of no use to us. One that is cut short is a `Loss`.
std::optional<Record> decode_record(std::span<const std::byte> bytes, SampleLayout layout);

}  // namespace telltale::sensors
