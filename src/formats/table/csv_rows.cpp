#include "formats/table/csv_rows.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "formats/input/scan.h"
#include "formats/table/side_rows.h"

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
  // The rows of a narrower table must not pass for titles.
  size_t other_header_line = 0;
  while (records_.next() && job.input.line_number() < layout_.header_line) {
    if (other_header_line > 0 && std::ranges::any_of(records_.cells(), is_number))
      throw other_header(other_header_line);
    if (starts_like_header() && is_other_header()) other_header_line = job.input.line_number();
    job.notes.skipped.add("lines above the header", job.input);
  }
  if (layout_.has_row_numbers) {
    job.notes.warnings.add(
        "the header is one name short, so the first column was taken for the rows' numbers",
        job.input);
  }
}

/// The quick test that nearly every row fails.
bool CsvRows::starts_like_header() const {
  std::string_view first = records_.cells()[0];
  take(first, "# ");
  const std::string_view name = header()[0];
  if (first.size() != name.size()) return false;
  return first.empty() ||
         (((first.back() ^ name.back()) & ~0x20) == 0 && equal_ignoring_case(first, name));
}

bool CsvRows::repeats_header() const {
  return records_.width() == header().size() &&
         std::ranges::equal(cells().subspan(1), std::span(header()).subspan(1),
                            equal_ignoring_case);
}

bool CsvRows::is_other_header() const {
  const RowCells names = records_.cells().first(records_.width());
  return !names[0].empty() && !names[0].starts_with('#') &&
         std::ranges::none_of(names, is_decimal_number) &&
         std::ranges::any_of(names.subspan(1), is_familiar_name);
}

Error CsvRows::other_header(size_t line) const {
  return job_.input.error(
      fmt::format("this header's columns differ from those on line {}", layout_.header_line),
      "keep tables with different columns in different files, and list them in a manifest", line);
}

void CsvRows::skip_comment() {
  job_.notes.skipped.add("comments", job_.input);
  is_comment_ = true;
}

bool CsvRows::next() {
  const size_t expected = header().size();
  if (!std::exchange(is_comment_, false)) previous_line_ = job_.input.line_number();
  while (records_.next()) {
    const RowCells found = records_.cells();
    if (starts_like_header()) {
      if (repeats_header()) {
        job_.notes.skipped.add("repeated headers", job_.input);
        ++headers_seen_;
        continue;
      }
      if (is_other_header()) throw other_header(job_.input.line_number());
    }
    const bool is_short = found.size() < expected;
    if (!is_short && records_.width() <= expected) return true;
    if (!found[0].starts_with('#') && !found[0].starts_with("```") && !is_ruling(found) &&
        !(is_remark(found) && (is_set_apart() || found[0].ends_with(')')))) {
      throw job_.input.error(
          fmt::format("expected {} columns, found {}", expected,
                      is_short ? found.size() : records_.width()),
          is_short ? "the recording may be cut short"
                   : "name every column, and put quotes round cells that hold the separator");
    }
    job_.notes.skipped.add("comments", job_.input);
  }
  return false;
}

}  // namespace telltale::formats
