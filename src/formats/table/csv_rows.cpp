#include "formats/table/csv_rows.h"

#include <fmt/format.h>

namespace telltale::formats {
namespace {

CsvLayout layout_of(Input& input, NumberTest is_number) {
  std::optional<CsvLayout> layout = find_csv_layout(input.peek(), is_number);
  if (!layout || layout->header.empty()) {
    throw input.error("the table has no header",
                      "add a first row that names the columns, such as run,label,time,cycles");
  }
  return std::move(*layout);
}

}  // namespace

CsvRows::CsvRows(const ReadJob& job, NumberTest is_number)
    : job_(job), layout_(layout_of(job.input, is_number)), records_(job.input, layout_.separator) {
  while (records_.next() && job.input.line_number() < layout_.header_line) {
    job.notes.skipped.add("lines above the header", job.input);
  }
}

bool CsvRows::next() {
  const size_t expected = header().size();
  while (records_.next()) {
    const std::string_view first = records_.cells()[0];
    const bool is_short = records_.cells().size() < expected;
    if (!is_short && records_.width() <= expected) {
      if (!std::ranges::equal(cells(), header())) return true;
      job_.notes.skipped.add("repeated headers", job_.input);
    } else if (first.starts_with('#') || first.starts_with("```")) {
      job_.notes.skipped.add("comments", job_.input);
    } else {
      throw job_.input.error(
          fmt::format("expected {} columns, found {}", expected,
                      is_short ? records_.cells().size() : records_.width()),
          is_short ? "the recording may be cut short"
                   : "name every column, and put quotes round cells that hold the separator");
    }
  }
  return false;
}

}  // namespace telltale::formats
