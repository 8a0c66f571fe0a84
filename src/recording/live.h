#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "recording/samples.h"

// What is seen of running programs, once addresses have become code. A live sensor and a stored
// recording both give these events, and all that follows cannot tell which it has.
namespace telltale::live {

/// Each sample stalls the watched program, by some 30 microseconds in a virtual machine. The rate
/// is no round number, so that it keeps in step with no program's own timer.
inline constexpr double kUsualSampleHz = 107;
/// The rate of a close look. How far a register moves between two samples depends on it.
inline constexpr double kCloseLookHz = 10'000;
/// Registers are kept only from samples at least this dense: sparser ones make no trace.
inline constexpr double kLeastTraceHz = 1000;
/// The samples by which a watcher confirms or denies an alarm.
inline constexpr size_t kSamplesInReview = 2048;
/// Timer samples in a row. Stored models depend on it.
inline constexpr size_t kSamplesInGroup = 8;

struct EventName {
  std::string name;
  std::string unit;
};

struct Header {
  std::vector<std::string> code_channels;  ///< What `Code::mix` holds.
  std::vector<EventName> sample_events;    ///< What `Tick::counts` holds.
  std::vector<EventName> events;           ///< What `Counts::values` holds.
  double sample_hz = 0;
  bool sees_kernel = false;
  std::vector<std::string> registers;  ///< What `Tick::registers` holds.
  int64_t monotonic_start_ns = 0;      ///< Time 0 on the host's clock, to set beside its logs.
  int64_t unix_start_ns = 0;           ///< And by the calendar; 0 if unknown.
  std::string host;
};

/// A sampled address, and what the code round it does.
struct Code {
  uint64_t id = 0;
  Site site;  ///< Without its symbol, file and line until `locate` adds them, which is slow.
  std::function<void(Site&)> locate;
  uint64_t function_start = 0;
  bool decoded = false;
  std::vector<float> mix;

  Site located() const {
    Site whole = site;
    if (locate) locate(whole);
    return whole;
  }
};

// Times are nanoseconds from the start of the recording.

/// Introduces a process before its first tick, and again after it starts another program.
struct Process {
  int64_t time_ns = 0;
  Thread identity;
};

/// What a sampled system call does with a network socket.
struct SocketCall {
  enum class Kind : uint8_t { kNone, kConnect, kSend, kBulkSend, kReceive };

  Kind kind = Kind::kNone;
  int32_t descriptor = -1;  ///< -1 if unknown.
  uint32_t messages = 1;

  /// Whether it asks something of the far end, for little in return so far.
  bool is_request() const { return kind == Kind::kConnect || kind == Kind::kSend; }
};

/// One timer sample.
struct Tick {
  int64_t time_ns = 0;
  int32_t pid = 0;
  int32_t tid = 0;
  int32_t cpu = 0;
  int64_t period_ns = 0;  ///< The processor time that it stands for; shorter in the second stage.
  bool in_kernel = false;
  std::shared_ptr<const Code> code;
  std::vector<double> counts;
  SocketCall call;
  std::shared_ptr<const Code> caller;  ///< Of the wrapper that makes a request, if known.
  std::vector<uint64_t> registers;     ///< Empty unless the tick is part of a trace.
};

/// A tick with the process that it came from.
struct OwnedTick {
  Tick tick;
  std::shared_ptr<const Thread> process;
};

struct Exit {
  int64_t time_ns = 0;
  int32_t pid = 0;
};

/// Counts of the whole target, over the interval that ends now. Without events, it tells the time.
struct Counts {
  int64_t time_ns = 0;
  std::vector<double> values;
};

struct Trouble {
  int64_t time_ns = 0;
  std::string kind;  ///< "lost", "throttled", "rate-lowered", "blind" or "cpu-change"
  uint64_t count = 0;
  std::string message;
  std::string hint;
  std::string event;  ///< The one that is not counted, if that is the trouble.
};

/// The calendar was set, or the host slept, so that `Header::unix_start_ns` has a new value.
struct Clock {
  int64_t time_ns = 0;
  int64_t unix_start_ns = 0;
};

/// The last event. A recording without one was interrupted.
struct End {
  int64_t time_ns = 0;
};

using Event = std::variant<Process, Tick, Exit, Counts, Trouble, Clock, End>;

inline int64_t time_of(const Event& event) {
  return std::visit([](const auto& concrete) { return concrete.time_ns; }, event);
}

struct Log {
  std::string run;  ///< What was watched.
  Header header;
  std::vector<Event> events;
  std::string cut_short;  ///< As in `Columns`.
};

inline double seconds(int64_t time_ns) { return static_cast<double>(time_ns) / 1e9; }

}  // namespace telltale::live
