#pragma once

#include <sys/types.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

// What a sensor reports. Every `time_ns` is on CLOCK_MONOTONIC.

namespace telltale {

inline constexpr double kNotCounted = std::numeric_limits<double>::quiet_NaN();

/// The most events that can be read with each timer sample.
inline constexpr size_t kMaxSampleEvents = 8;
using SampleCounts = std::array<double, kMaxSampleEvents>;
inline constexpr SampleCounts kNoSampleCounts = [] {
  SampleCounts counts{};
  counts.fill(kNotCounted);
  return counts;
}();

/// The top of a thread's stack: enough to hold the frame of a C library's system call.
using StackTop = std::array<uint64_t, 12>;

/// Where a thread was when the timer fired.
struct TimerSample {
  int64_t time_ns = 0;
  pid_t pid = 0;
  pid_t tid = 0;
  int cpu = 0;
  /// The user program counter. In the kernel, it is where the thread will return to.
  uint64_t address = 0;
  bool in_kernel = false;
  /// Taken because of `Sensor::look_closely`.
  bool dense = false;
  /// The processor time that this sample stands for.
  int64_t period_ns = 0;
  /// The increase of each of `Sensor::sample_events` over that time; `kNotCounted` beyond them.
  /// Dense samples share what was counted unevenly: most hold 0, and only sums have meaning.
  SampleCounts counts = kNoSampleCounts;
  /// In the order of `register_names`; empty unless asked for.
  std::vector<uint64_t> registers;
  /// Zeros unless asked for, and where the stack could not be read.
  StackTop stack = {};
};

/// Executable memory. It replaces whatever the process had at those addresses.
struct Mapping {
  int64_t time_ns = 0;
  pid_t pid = 0;
  uint64_t start = 0;
  uint64_t length = 0;
  uint64_t file_offset = 0;
  /// As the process sees it; a name in brackets, such as `[vdso]`; or empty for anonymous memory.
  std::string path;
  uint64_t inode = 0;
  /// The process may have changed it, so the file cannot be trusted for its bytes.
  bool writable = false;
};

/// A new process, which starts with its parent's name and mappings. Threads are not reported.
struct Fork {
  int64_t time_ns = 0;
  pid_t pid = 0;
  pid_t parent_pid = 0;
};

/// The process runs a new program, and has no mappings yet. A process that was already running
/// is introduced in the same way, just before its first sample.
struct Exec {
  int64_t time_ns = 0;
  pid_t pid = 0;
  std::string name;
};

/// The last thread of a process has gone.
struct Exit {
  int64_t time_ns = 0;
  pid_t pid = 0;
};

/// The increase of each of `Sensor::events` over the interval that ends at `time_ns`.
struct Counts {
  int64_t time_ns = 0;
  /// For the whole target. Clocks are in milliseconds; a gap is `kNotCounted`, never zero.
  std::vector<double> values;
};

/// Something that makes the other observations incomplete.
struct Trouble {
  enum class Kind {
    kLost,         ///< `count` records did not fit the buffer.
    kThrottled,    ///< The kernel paused sampling `count` times.
    kRateLowered,  ///< The kernel allows only `count` samples a second.
    kBlind,        ///< An event, or a part of the target, is not being measured.
    kCpuChange,    ///< CPU number `count` came online or went offline.
  };

  int64_t time_ns = 0;
  Kind kind = Kind::kBlind;
  uint64_t count = 0;
  std::string message;
  std::string hint;
  std::string event;  ///< The one that is not counted, if that is the trouble.
};

using Observation = std::variant<TimerSample, Mapping, Fork, Exec, Exit, Counts, Trouble>;

inline int64_t time_of(const Observation& observation) {
  return std::visit([](const auto& seen) { return seen.time_ns; }, observation);
}

}  // namespace telltale
