#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "recording/channel.h"
#include "recording/samples.h"

namespace telltale {

namespace live {
struct Log;
}
struct Pairing;
struct Trace;
struct TraceSignal;

inline constexpr std::string_view kLabelTag = "label";
inline constexpr std::string_view kProgramTag = "program";
/// Names honest work that is worth a mention, such as encryption.
inline constexpr std::string_view kActivityTag = "activity";

/// Text for each row: labels, programs, groups, ids. Never evidence.
struct TextColumn {
  std::string name;
  std::vector<std::string> values;  ///< Distinct; the empty one is a blank cell.
  std::vector<uint32_t> codes;      ///< For each row, an index of `values`.

  const std::string& at(size_t row) const { return values[codes[row]]; }
};

/// What a source measured. The runs of one table share it, so a run costs no copy.
struct Columns {
  std::vector<Channel> channels;  ///< Their names are distinct.
  /// When each row ended, from the start of its run. A row starts where the one before it ended.
  /// Empty if the source has no times.
  std::vector<double> end_s;
  std::vector<TextColumn> text;
  SampleLog log;  ///< Only a source of one run has samples.
  /// Where and why the data stops early ("a.txt:41: the line is cut short"), or empty.
  std::string cut_short;
  /// Each row is a fixed number of one process's timer samples, however long they took to come.
  bool rows_are_sample_groups = false;
  std::shared_ptr<const live::Log> live_log;  ///< What the rows were made of, if Telltale made it.
  std::shared_ptr<const Trace> trace;  ///< If the rows are cycles. They have no `end_s` then.
  /// What perf's clock read at time 0. It only serves to join two recordings.
  double origin_s = kMissing;
};

/// One run, from any source: named channels over time, with the code behind each sample where
/// the source knows it. Immutable but for its tags, and cheap to copy.
class Recording {
 public:
  /// All rows of `columns`.
  Recording(std::string run, Columns columns);
  Recording(std::string run, std::shared_ptr<const Columns> columns, size_t first_row,
            size_t row_count);

  const std::string& run() const { return run_; }
  void rename(std::string run) { run_ = std::move(run); }

  const Columns& columns() const { return *columns_; }
  const std::vector<Channel>& channels() const { return columns_->channels; }
  const SampleLog& log() const { return columns_->log; }
  std::optional<size_t> find_channel(std::string_view name) const;

  size_t row_count() const { return row_count_; }
  /// This run's rows of a channel; none if it is sampled or a signal.
  std::span<const double> values(size_t channel) const;
  /// The sum of a channel's rows or sample weights; missing if it was never counted.
  double total(size_t channel) const;

  /// When this run's rows ended; empty if they have no times.
  std::span<const double> end_s() const;
  /// When the first row began: 0, except in a slice.
  double start_s() const { return extras().start_s; }
  /// Missing if the source has no times.
  double duration_s() const;

  /// A label, program or group: from `set_tag`, else the first cell of that text column that is
  /// not blank. Empty if there is none. The name's letter case does not matter.
  std::string_view tag(std::string_view name) const;
  /// The same for one row, as labels may change within a run.
  std::string_view tag_at(std::string_view name, size_t row) const;
  void set_tag(std::string name, std::string value);
  std::vector<std::string> tag_names() const;

  /// The whole table of which this run's rows are cycles, or null: see recording/trace.h.
  const Trace* trace() const { return columns_->trace.get(); }
  /// Where this run's rows begin in its columns or trace.
  size_t first_row() const { return first_row_; }
  /// The signal behind a channel, or null.
  const TraceSignal* signal(size_t channel) const;
  /// Where in code a cycle was, or null if the source does not say.
  const Site* site_at(size_t row) const;
  const Thread* thread_at(size_t row) const;
  /// That of the site, else the value of the program counter.
  std::optional<uint64_t> address_at(size_t row) const;
  /// When a cycle began, or for `row_count()` when the last ended; missing without times.
  double time_at_s(size_t row) const;

  /// The trace that goes with these counters, or null: see recording/pairing.h.
  const Pairing* pairing() const { return extras().pairing.get(); }
  void set_pairing(std::shared_ptr<const Pairing> pairing);

  /// Rows `begin` to `end`, with their times and tags unchanged.
  Recording slice(size_t begin, size_t end) const;

 private:
  /// What the runs of a table go without. There may be millions of those, so it is kept apart.
  struct Extras {
    double start_s = 0;
    std::vector<std::pair<std::string, std::string>> tags;
    std::shared_ptr<const Pairing> pairing;
  };

  const Extras& extras() const;
  const std::string* own_tag(std::string_view name) const;
  const TextColumn* text_column(std::string_view name) const;

  std::string run_;
  std::shared_ptr<const Columns> columns_;
  std::shared_ptr<const Extras> extras_;  ///< Null if there are none.
  uint32_t first_row_ = 0;
  uint32_t row_count_ = 0;
};

}  // namespace telltale
