#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/table/column_names.h"
#include "formats/trace/trace_rows.h"

namespace telltale::formats {

/// What each column of a trace table is, by its name and its first cells.
struct TraceColumns {
  std::vector<SignalColumn> signals;
  std::vector<size_t> text;            ///< Labels, programs and groups.
  std::vector<size_t> unread_numbers;  ///< Those of `text` that hold numbers, but no signal.
  std::vector<size_t> ids;             ///< Numbers that are no evidence.
  std::optional<size_t> run;
  std::optional<size_t> stamp;
  double tick_s = kMissing;
  std::optional<size_t> symbol;
  std::optional<size_t> module;
  std::optional<size_t> file;
  std::optional<size_t> line;

  /// Whether it is plainly a trace, and not a table of counts with a column of hashes.
  bool is_evident = false;
};

/// A quick look for what `is_evident` needs, which spares other tables the full one.
bool hints_at_a_trace(std::string_view head);

TraceColumns find_trace_columns(std::string_view head, const CsvLayout& layout,
                                std::span<const ColumnRole> roles);

}  // namespace telltale::formats
