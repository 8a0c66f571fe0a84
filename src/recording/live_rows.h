#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "recording/live.h"
#include "recording/recording.h"

// Live events as rows of channels, for watching and for training alike.
namespace telltale::live {

enum class Pace {
  /// A row for each `kSamplesInGroup` ticks of one process. Shares of samples are the same at any
  /// sample rate and on any machine, and a denser look only brings the rows sooner.
  kSampleGroups,
  /// A row for each `Counts`, of the whole target.
  kIntervals,
};

/// Ends the channel name of an event that is read with each tick.
inline constexpr std::string_view kPerCpuSecond = " per CPU second";

struct Row {
  double start_s = 0;
  double end_s = 0;
  std::vector<double> values;  ///< The code channels, the kernel's share, then the events.
};

/// `ticks` must not be empty.
Row group_row(const Header& header, std::span<const Tick> ticks);
Row interval_row(const Header& header, std::span<const Tick> ticks, double start_s,
                 const Counts& counts);

Columns columns_of(const Header& header, Pace pace, std::span<const Row> rows);

/// By intervals, one run. By sample groups, a run for each process that filled a row, named
/// `name#N` if there are several; if none did, one run without rows.
std::vector<Recording> recordings_of(const std::shared_ptr<const Log>& log, Pace pace,
                                     const std::string& name);

}  // namespace telltale::live
