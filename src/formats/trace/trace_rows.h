#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/format.h"
#include "formats/table/csv_layout.h"
#include "formats/trace/wide_number.h"
#include "recording/trace_builder.h"

// What the tables with a column for each signal share.
namespace telltale::formats {

/// Also passes hexadecimal numbers, so that a header can be told from rows of them.
bool is_trace_number(std::string_view cell);

/// Each column's cells in the rows that `head` holds whole, less those that are missing.
std::vector<std::vector<std::string>> sample_columns(std::string_view head,
                                                     const CsvLayout& layout);

struct SignalColumn {
  size_t column = 0;
  std::string name;
  uint32_t width = 0;
  unsigned radix = 16;
  bool may_widen = false;       ///< The width is a guess from the first rows.
  bool may_hold_names = false;  ///< Of states, in place of values. They count as missing.
};

/// Sets the builder's signals, which are these columns in order, from a row of the input.
void set_signals(const ReadJob& job, std::span<const SignalColumn> columns,
                 std::span<const std::string_view> cells, WideNumber& number,
                 TraceBuilder& builder);

}  // namespace telltale::formats
