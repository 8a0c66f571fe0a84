#pragma once

#include <cstdint>
#include <vector>

#include "formats/counts/count_sources.h"
#include "formats/format.h"

namespace telltale::formats {

/// Adds up the counts of one run into a row for each interval and a channel for each event.
class CountRows {
 public:
  CountRows(const ReadJob& job, Scope scope, EventCache& events)
      : job_(job), scope_(scope), sources_(job.input, events) {}

  /// A count whose time differs from the one before starts a row.
  void add(const Count& count);
  /// Those of the latest count, for what a later line says of it; null if it was left out.
  Figures* latest_figures() { return latest_ == kNoIndex ? nullptr : &row_[latest_].figures; }
  /// Missing if the counts have no times.
  double latest_time_s() const { return row_time_s_; }

  /// If the last row was cut, what it has of only some CPUs or threads is left out.
  Columns finish(bool last_row_is_cut);

 private:
  struct Cell {
    uint32_t source;
    Figures figures;
  };

  /// What one counter has given so far.
  struct Tally {
    double total = 0;
    double running_percent_sum = 0;
    double spread_percent = kMissing;
    size_t counted_rows = 0;
    size_t idle_rows = 0;
    bool is_supported = true;
    uint32_t cell = kNoIndex;  ///< In the open row.
  };

  /// What the open row has of one channel.
  struct Sum {
    double value = 0;
    uint32_t counted = 0;
    uint32_t idle = 0;
    uint32_t starved = 0;  ///< Due to run, but never given a counter.
  };

  void close_row();
  void add_hybrid_cells();
  void drop_partial_channels();
  void describe_channels();

  const ReadJob& job_;
  Scope scope_;
  CountSources sources_;
  std::vector<Tally> tallies_;  ///< For each source.
  std::vector<Cell> row_;
  std::vector<Cell> hybrid_cells_;
  std::vector<Sum> sums_;  ///< For each channel.
  uint32_t latest_ = kNoIndex;
  double row_time_s_ = kMissing;
  std::vector<double> end_s_;
  size_t row_count_ = 0;
  size_t cell_count_ = 0;
};

}  // namespace telltale::formats
