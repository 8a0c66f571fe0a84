#include "formats/trace/trace_rows.h"

#include <fmt/core.h>

#include "formats/input/numbers.h"
#include "formats/table/column.h"
#include "formats/table/csv_records.h"
#include "formats/trace/trace_limits.h"

namespace telltale::formats {

bool is_trace_number(std::string_view cell) {
  // Shorter words may be names: "a0", "acc".
  constexpr size_t kFewestBareDigits = 4;
  const bool is_stated = take_radix(cell) != 0;
  return local_number(cell) || ((is_stated || cell.size() >= kFewestBareDigits) &&
                                std::ranges::all_of(cell, is_hex_digit));
}

std::vector<std::vector<std::string>> sample_columns(std::string_view head,
                                                     const CsvLayout& layout) {
  // Counted in rows, so that how a file is laid out or compressed does not change what it means.
  constexpr size_t kSampleRows = 256;
  constexpr size_t kWholeHeadBytes = size_t{64} << 10;
  if (head.size() > kWholeHeadBytes) head = head.substr(0, head.find_last_of("\r\n"));
  std::vector<std::vector<std::string>> columns(layout.header.size());
  Input input = Input::of_text(head);
  CsvRecords records(input, layout.separator);
  try {
    for (size_t rows = 0; rows < kSampleRows && records.next();) {
      const std::span<const std::string_view> cells = records.cells();
      if (input.line_number() <= layout.header_line || cells.size() < columns.size() ||
          cells.front().starts_with('#') ||
          std::ranges::equal(cells.first(columns.size()), layout.header)) {
        continue;
      }
      ++rows;
      for (size_t i = 0; i < columns.size(); ++i) {
        if (!means_missing(cells[i])) columns[i].emplace_back(cells[i]);
      }
    }
  } catch (const Error&) {
    // The head may stop inside quotes. If the file does too, reading it will say so.
  }
  return columns;
}

void set_signals(const ReadJob& job, std::span<const SignalColumn> columns,
                 std::span<const std::string_view> cells, WideNumber& number,
                 TraceBuilder& builder) {
  const Input& input = job.input;
  for (size_t signal = 0; signal < columns.size(); ++signal) {
    const SignalColumn& column = columns[signal];
    const std::string_view cell = cells[column.column];
    if (!number.read_cell(cell, column.radix)) {
      if (column.may_hold_names && is_letter(cell[0])) {
        job.notes.warnings.add("values that are given by name were taken as missing", input);
        builder.set_missing(signal);
        continue;
      }
      throw input.error(
          fmt::format("{} in column {} is not a whole number in base {} of up to {} bits",
                      in_quotes(cell), in_quotes(column.name), column.radix, kMaxSignalBits),
          "a spreadsheet may have taken it for another kind of number: use the original file");
    }
    const Signal& values = builder.trace().signals[signal].values;
    if (number.width() > values.width()) {
      if (!column.may_widen) {
        throw input.error(
            fmt::format("{} in base {} does not fit the {} bits of {}", in_quotes(cell),
                        column.radix, column.width, in_quotes(column.name)),
            "check the column's radix");
      }
      builder.widen(signal, std::bit_ceil(number.width()));
    }
    builder.set(signal, number.value(values.width()));
  }
}

}  // namespace telltale::formats
