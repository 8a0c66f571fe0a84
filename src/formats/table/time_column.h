#pragma once

#include <span>
#include <vector>

#include "formats/format.h"
#include "formats/table/column.h"

namespace telltale::formats {

/// Reads a table's times: seconds, clock times, or dates as any locale or spreadsheet writes them.
class TimeColumn {
 public:
  explicit TimeColumn(const ReadJob& job) : job_(job) {}

  /// Of the cells that are plain numbers. False, and without effect, if it is no unit of time.
  bool set_unit(std::string_view unit);
  /// Adds the time of the input's latest line to `column`. Throws if the cell holds none.
  void add(std::string_view cell, Column& column);
  /// In seconds. `runs` numbers each row's run, or is empty.
  std::vector<double> release(Column& column, std::span<const uint32_t> runs);

 private:
  bool add_clock_time(std::string_view cell, Column& column);
  void settle_date_order(std::vector<double>& times, std::span<const uint32_t> runs);
  void refuse_years_first(std::span<const double> times, std::span<const uint32_t> runs) const;
  bool settle_epoch(std::vector<double>& times, const std::string& name);
  void settle_unit(std::vector<double>& times, const std::string& name);

  const ReadJob& job_;
  /// From the first date like 03/04/2024 on, each row's time if the month comes first, while the
  /// column has it as if the day did. Either is missing where it gives no date.
  std::vector<double> month_first_;
  Column::Cell first_slashed_date_;
  std::optional<Column::Cell> first_short_date_;
  std::optional<double> unit_s_;
  bool has_clock_times_ = false;
};

}  // namespace telltale::formats
