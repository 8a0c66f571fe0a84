#include "formats/table/csv.h"

#include <algorithm>
#include <utility>

#include "formats/table/csv_rows.h"
#include "formats/table/side_rows.h"
#include "formats/table/table_builder.h"

namespace telltale::formats {

bool is_csv(std::string_view head) { return find_csv_layout(head).has_value(); }

std::vector<Recording> read_csv(const ReadJob& job) {
  CsvRows rows(job);
  TableBuilder table(job, headings_of(rows.header()), rows.separator());
  const size_t header_line = job.input.line_number();
  size_t headers = rows.headers_seen();
  for (bool is_first = true; rows.next(); is_first = false) {
    if (is_first && table.take_units(rows.cells())) {
      job.notes.skipped.add("rows of units", job.input);
    } else if (is_commented_out(rows.cells()[0]) ||
               (rows.is_set_apart() && rows.cells().size() > 1 && is_remark(rows.cells()))) {
      if (std::ranges::any_of(rows.cells(), is_decimal_number))
        job.notes.warnings.add("rows that start with # were taken for comments", job.input);
      rows.skip_comment();
    } else if (is_summary(rows.cells(), table.roles())) {
      job.notes.skipped.add("rows of totals", job.input);
    } else {
      if (std::exchange(headers, rows.headers_seen()) < rows.headers_seen()) table.start_part();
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
