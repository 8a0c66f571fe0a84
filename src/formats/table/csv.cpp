#include "formats/table/csv.h"

#include "formats/input/scan.h"
#include "formats/table/csv_rows.h"
#include "formats/table/table_builder.h"

namespace telltale::formats {
namespace {

// Spreadsheets often carry these two beside the samples.

bool is_row_of_units(std::span<const std::string_view> cells) {
  const auto has_digit = [](std::string_view cell) { return std::ranges::any_of(cell, is_digit); };
  return std::ranges::none_of(cells, has_digit) &&
         (cells[0].empty() || cells[0].starts_with('(') || cells[0].starts_with('['));
}

bool is_row_of_totals(std::span<const std::string_view> cells) {
  return is_one_of(cells[0], {"Total", "TOTAL", "total", "Totals", "Grand Total", "Sum"}) &&
         std::ranges::find(cells, "") != cells.end();
}

}  // namespace

bool is_csv(std::string_view head) { return find_csv_layout(head).has_value(); }

std::vector<Recording> read_csv(const ReadJob& job) {
  CsvRows rows(job);
  TableBuilder table(job, headings_of(rows.header()), rows.separator());
  const size_t header_line = job.input.line_number();
  for (bool is_first = true; rows.next(); is_first = false) {
    if (is_first && is_row_of_units(rows.cells())) {
      job.notes.skipped.add("rows of units", job.input);
    } else if (is_row_of_totals(rows.cells())) {
      job.notes.skipped.add("rows of totals", job.input);
    } else {
      table.add_row(rows.cells());
    }
  }
  std::vector<Recording> runs = table.finish();
  if (runs.front().channels().empty()) {
    throw job.input.error("the table has no column of measurements",
                          "a manifest needs a column named \"path\"", header_line);
  }
  return runs;
}

}  // namespace telltale::formats
