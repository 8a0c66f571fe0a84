#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace telltale::formats {

/// Brings a table's rows together by run, and each run's rows into order of time.
class RunOrder {
 public:
  /// `runs` numbers each row's run in order of first appearance; if empty, all rows are one run.
  /// `times` may be empty too.
  RunOrder(size_t row_count, std::span<const uint32_t> runs, std::span<const double> times);

  /// The first row of each run, and then the number of rows.
  const std::vector<size_t>& starts() const { return starts_; }

  template <typename Value>
  void arrange(std::vector<Value>& column) const {
    if (source_rows_.empty() || column.empty()) return;
    std::vector<Value> arranged;
    arranged.reserve(column.size());
    for (const uint32_t row : source_rows_) arranged.push_back(column[row]);
    column = std::move(arranged);
  }

  /// Turns arranged times into `Columns::end_s`: a run starts one typical step before its first
  /// time. Empty if no run has two different times.
  std::vector<double> ends_s(std::vector<double> times) const;

  /// How many arranged times equal the one before them in their run.
  size_t repeated_times(std::span<const double> times) const;

  /// Whether an arranged column merely numbers the rows, of the table or of each run.
  bool counts_rows(std::span<const double> column) const;

 private:
  std::vector<size_t> starts_;
  std::vector<uint32_t> source_rows_;  ///< Empty if the rows came in order.
};

}  // namespace telltale::formats
