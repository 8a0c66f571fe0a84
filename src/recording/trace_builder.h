#pragma once

#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "recording/recording.h"
#include "recording/trace.h"

namespace telltale {

/// Builds a trace cycle by cycle. What was set holds until it is set again.
///
///     TraceBuilder builder;
///     const size_t pc = builder.add_signal("pc", 64);
///     builder.set(pc, 0x401000);
///     builder.set_site(site);
///     builder.end_cycle(time_ns);
///     builder.trace().tick_s = 1e-9;
///     Recording recording = std::move(builder).finish("run");
class TraceBuilder {
 public:
  /// At any time; it is missing until set. A name that is taken gets "#2".
  size_t add_signal(const std::string& name, uint32_t width);
  void widen(size_t signal, uint32_t width);

  /// Bits beyond the signal's width are dropped, and those left out are zero.
  void set(size_t signal, Words value);
  void set(size_t signal, uint64_t value) { set(signal, Words(&value, 1)); }
  void set_missing(size_t signal) { set(signal, Words()); }

  void set_site(const Site& site);
  void set_thread(const Thread& thread);
  /// For callers that fill `columns().log` themselves. Either may be `kNoIndex`.
  void set_place(uint32_t site, uint32_t thread);

  /// Cycles were lost before the coming one.
  void add_gap(std::string why);
  /// The coming cycle does not follow on from the last, though nothing went wrong.
  void add_break();
  /// `stamp` is the source's time or number for the cycle.
  void end_cycle(double stamp);

  size_t cycles() const { return trace_.cycles(); }
  /// The memory that the cycles take so far.
  size_t bytes() const { return signal_bytes_ + trace_.stamps.bytes(); }
  Trace& trace() { return trace_; }
  Columns& columns() { return columns_; }

  Recording finish(std::string run) &&;

 private:
  /// A value, and whether it is there.
  struct Held {
    std::vector<uint64_t> words;
    bool known = false;
  };
  struct Pending {
    Held coming;
    Held stored;
    bool touched = false;
  };
  struct Index {
    uint32_t coming = kNoIndex;
    uint32_t stored = kNoIndex;
  };

  void store(Signal& signal, Words value);
  void store(Signal& signal, Index& index);

  Trace trace_;
  Columns columns_;
  std::vector<Pending> pending_;
  std::vector<size_t> touched_;
  Index site_;
  Index thread_;
  size_t signal_bytes_ = 0;
  std::unordered_map<std::string, size_t> name_uses_;
  std::map<std::tuple<uint64_t, std::string, std::string, uint32_t>, uint32_t> site_ids_;
  std::map<std::tuple<int32_t, int32_t, std::string>, uint32_t> thread_ids_;
};

}  // namespace telltale
