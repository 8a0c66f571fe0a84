#include "formats/table/csv.h"

#include "formats/table/csv_rows.h"
#include "formats/table/table_builder.h"

namespace telltale::formats {

bool is_csv(std::string_view head) { return find_csv_layout(head).has_value(); }

std::vector<Recording> read_csv(const ReadJob& job) {
  CsvRows rows(job);
  TableBuilder table(job, headings_of(rows.header()), rows.separator());
  const size_t header_line = job.input.line_number();
  while (rows.next()) table.add_row(rows.cells());
  std::vector<Recording> runs = table.finish();
  if (runs.front().channels().empty()) {
    throw job.input.error("the table has no column of measurements",
                          "a manifest needs a column named \"path\"", header_line);
  }
  return runs;
}

}  // namespace telltale::formats
