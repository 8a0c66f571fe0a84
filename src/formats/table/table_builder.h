#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/format.h"
#include "formats/table/column.h"
#include "formats/table/column_names.h"
#include "formats/table/run_order.h"
#include "formats/table/time_column.h"

namespace telltale::formats {

/// Turns rows of cells into runs, by the rules that all table formats share.
class TableBuilder {
 public:
  /// Call it at the header. The `separator` of the cells hints at the decimal mark.
  TableBuilder(const ReadJob& job, std::span<const ColumnHeading> headings, char separator);

  std::span<const ColumnRole> roles() const { return roles_; }

  /// For the first row. False, and without effect, unless it is a row of units.
  bool take_units(std::span<const std::string_view> cells);
  /// The next row is the first of a file that was joined on.
  void start_part() { part_starts_.push_back(row_count_); }
  /// One cell for each heading, from the input's latest line.
  void add_row(std::span<const std::string_view> cells);
  std::vector<Recording> finish();

 private:
  void settle_decimal_marks();
  char assumed_decimal_mark(const Column& column, const Column::Cell& doubt) const;
  void adopt_time_with_unit(std::span<const ColumnHeading> headings);
  void read_header_unit(size_t index, std::string& name);
  TextColumn runs_of_parts(std::span<const double> times) const;
  void refuse_durations(std::span<const double> times, const TextColumn& parts) const;
  bool doubt_goes_on_from_hundreds(const Column& column) const;
  void note_text(const Column& column, ColumnRole role);
  void add_channel(Column& column, double scale, const RunOrder& order, Columns& columns);
  void note_column(std::string_view name, std::string_view why);
  Column* column_of(ColumnRole role);

  const ReadJob& job_;
  char separator_;
  size_t header_line_;
  std::vector<ColumnRole> roles_;
  TimeColumn times_;
  std::vector<Column> columns_;
  std::vector<double> scales_;  ///< For each column, what its unit multiplies it by.
  std::vector<size_t> part_starts_;
  size_t row_count_ = 0;
  bool time_may_be_a_duration_ = false;
  bool each_row_is_a_run_;
  std::vector<size_t> row_lines_;  ///< Only if each row is a run, which its line then names.
  Interner channel_names_;
};

}  // namespace telltale::formats
