#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/counts/count_rows.h"
#include "formats/counts/run_store.h"

namespace telltale::formats {

/// Divides the counts in a file into runs. A run ends at a heading or an elapsed time, when time
/// goes backwards, or when a list of counts without times starts over.
class CountRuns {
 public:
  explicit CountRuns(const ReadJob& job) : job_(job), runs_(job) {}

  void add(const Count& count) {
    if (!rows_ || !(count.time_s >= rows_->latest_time_s())) return add_out_of_sequence(count);
    if (!untimed_.empty()) skip_untimed("counts without a time, amid intervals");
    rows_->add(count);
  }
  /// Those of the latest count, or null.
  Figures* latest_figures();

  /// The tool was started again, so what follows sums up nothing before it.
  void start_over();
  /// A heading of counts without times.
  void open_block(Scope scope);
  void close_block(double elapsed_s);
  bool in_block() const { return in_block_; }

  /// `cut_short` says where a line was cut, if one was.
  std::vector<Recording> finish(std::string cut_short);

 private:
  /// A count that outlives its line.
  struct KeptCount {
    std::string place;
    std::string event;
    std::string unit;
    std::string cgroup;
    Figures figures;
  };

  void add_out_of_sequence(const Count& count);
  void skip_untimed(std::string what);
  void end_run(double elapsed_s = kMissing, bool is_cut = false);
  bool sums_up_intervals(double elapsed_s) const;
  size_t counts_per_run() const;
  void release_repeats();
  void add_run(std::span<const KeptCount> counts, double elapsed_s, bool is_cut);

  const ReadJob& job_;
  EventCache events_;
  RunStore runs_;
  std::optional<CountRows> rows_;   ///< The open run, if it has intervals.
  std::vector<KeptCount> untimed_;  ///< Counts without times, until it is clear what they are.
  size_t first_untimed_line_ = 0;
  double intervals_end_s_ = kMissing;  ///< Of the run before, while its summary may follow.
  Scope scope_ = Scope::kUnknown;
  bool in_block_ = false;
};

}  // namespace telltale::formats
