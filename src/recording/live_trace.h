#pragma once

#include <unordered_map>

#include "recording/live.h"
#include "recording/trace_builder.h"

namespace telltale::live {

/// Makes a trace of the ticks that have registers, a cycle of each. Its signals are the registers,
/// the code channels that are true or false of one sample, and its call on a network socket. Its
/// times are the recording's.
class Tracer {
 public:
  /// Naming a live process's code is slow, and no verdict needs it.
  enum class Sites : uint8_t { kNamed, kLeftOut };

  Tracer(const Header& header, Sites sites);

  void add(const Tick& tick, const Thread& process);
  size_t cycles() const { return builder_.cycles(); }
  Recording finish(std::string run) &&;

 private:
  uint32_t site_of(const Code& code);
  uint32_t thread_of(const Tick& tick, const Thread& process);

  TraceBuilder builder_;
  Sites sites_;
  std::vector<size_t> code_channels_;  ///< Those that are signals.
  std::unordered_map<uint64_t, uint32_t> site_of_code_;
  std::unordered_map<int32_t, uint32_t> thread_of_tid_;
  int64_t last_ns_ = 0;
};

}  // namespace telltale::live
