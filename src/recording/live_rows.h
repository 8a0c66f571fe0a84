#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "recording/live.h"
#include "recording/live_traffic.h"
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
  /// The code channels, the kernel's share, the traffic if by sample groups, then the events.
  std::vector<double> values;
};

/// `ticks` must not be empty.
Row group_row(const Header& header, std::span<const Tick> ticks, Traffic::State traffic = {});
Row interval_row(const Header& header, std::span<const Tick> ticks, double start_s,
                 const Counts& counts);

/// Makes a row by sample groups say what it would, had all its ticks been this one.
void narrow_row(const Header& header, const Tick& tick, Row& row);

/// Groups the ticks of one process into rows. The header must outlive it.
class Grouper {
 public:
  explicit Grouper(const Header& header) : header_(&header), traffic_(header.sees_kernel) {}

  /// The row that the tick completes, if any.
  std::optional<Row> add(const Tick& tick);
  Traffic::State traffic() const { return state_; }

 private:
  const Header* header_;
  Traffic traffic_;
  Traffic::State state_;
  std::vector<Tick> ticks_;
};

Columns columns_of(const Header& header, Pace pace, std::span<const Row> rows);
/// Puts other rows into columns that `columns_of` made.
void refill(Columns& columns, std::span<const Row> rows);

/// One process's part of a log, which must outlive it.
struct ProcessRows {
  Thread identity;
  std::vector<Row> rows;
  std::vector<const Tick*> ticks;
  std::vector<size_t> tick_edges{0};  ///< Row i has the ticks from edge i up to edge i + 1.
};

/// Of the processes that filled a row.
std::vector<ProcessRows> rows_by_process(const Log& log);
/// Its times count from the start of its first row.
Recording recording_of(const std::shared_ptr<const Log>& log, const ProcessRows& process,
                       const std::string& name);

/// By intervals, one run. By sample groups, a run for each process that filled a row, named
/// `name#N` if there are several; if none did, one run without rows. A run whose ticks have
/// registers is paired with the trace of them.
std::vector<Recording> recordings_of(const std::shared_ptr<const Log>& log, Pace pace,
                                     const std::string& name);

}  // namespace telltale::live
