#pragma once

#include <string>
#include <vector>

#include "recording/recording.h"
#include "report/json.h"

// What `inspect` says of traces.
namespace telltale {

/// What one run, or several, hold of a signal.
struct SignalSummary {
  const TraceSignal* signal = nullptr;
  size_t cycles = 0;
  size_t missing_cycles = 0;
  size_t changes = 0;
  double total = kMissing;  ///< Of its values, to the precision of a double.
  std::string first;        ///< Exact, and empty if it never has a value.
  std::string last;
  bool is_free_running = false;

  void add(const SignalSummary& later);
};

SignalSummary summarise_signal(const Recording& run, const TraceSignal& signal);

/// Adds the keys that only a signal has.
void add_signal_json(const SignalSummary& summary, Json& json);
/// The cycles, clock, time stamps and gaps.
Json trace_json(const Recording& run);
Json pairing_json(const Pairing& pairing);

/// What a cycle is, and which runs are paired. Empty without traces.
std::string traces_text(const std::vector<Recording>& runs);
/// Each signal of the runs once.
std::vector<SignalSummary> summarise_signals(const std::vector<Recording>& runs);
std::vector<std::string> signal_cells(const SignalSummary& summary);

}  // namespace telltale
