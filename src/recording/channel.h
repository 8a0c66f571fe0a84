#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace telltale {

/// The value of what was not measured. Blind is never clean, so it is not zero.
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

inline bool is_missing(double value) { return std::isnan(value); }

enum class ChannelKind {
  kCount,    ///< Events in each row's span of time; rows add up.
  kLevel,    ///< A reading such as a current; rows average.
  kSampled,  ///< Has no rows: its events are the weights of the samples that name it.
  kSignal,   ///< A register or wire. Its rows are exact, and so are kept in the `Trace`.
};

/// The share of a channel that one CPU, core, thread, cgroup or kind of core gave.
struct ChannelPart {
  std::string name;  ///< "CPU0", "S0-D0-C1", "worker-26412", "/web", "cpu_atom"
  double total = kMissing;
  std::optional<double> running_percent;
};

/// One measured quantity.
struct Channel {
  std::string name;  ///< As `canonical_event` spells it.
  /// Empty for plain events; "ms" for clocks; "samples" where samples came without periods.
  std::string unit;
  ChannelKind kind = ChannelKind::kCount;
  std::vector<double> values;  ///< One for each row; none if sampled or a signal.

  // What the source said of the measurement. It informs people, and never a model.
  std::vector<ChannelPart> parts;
  std::optional<double> running_percent;  ///< Mean share of the time that it held a counter.
  std::optional<double> spread_percent;   ///< Between the repeats of `perf stat -r`.
  std::string why_missing;                ///< "not supported", "not counted"
};

}  // namespace telltale
