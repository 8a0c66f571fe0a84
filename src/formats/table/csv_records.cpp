#include "formats/table/csv_records.h"

#include <bit>

#include "base/text.h"
#include "formats/input/limits.h"
#include "formats/input/scan.h"
#include "formats/table/column_names.h"

namespace telltale::formats {
namespace {

bool may_be_padding(char c) { return static_cast<signed char>(c) <= ' '; }

std::string_view without_padding(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  while (!cell.empty() && may_be_padding(cell.front())) {
    // A byte-order mark turns up inside files that were joined.
    if (take_blanks(cell) == 0 && !take(cell, kNoBreakSpace) && !take(cell, "\ufeff")) break;
  }
  while (!cell.empty() && may_be_padding(cell.back())) {
    // Windows-1252 has the second byte alone, which in UTF-8 cannot follow ASCII.
    const bool is_one_byte =
        is_blank(cell.back()) ||
        (cell.back() == kNoBreakSpace[1] && (cell.size() == 1 || (cell.end()[-2] & 0x80) == 0));
    if (!is_one_byte && !cell.ends_with(kNoBreakSpace)) break;
    cell.remove_suffix(is_one_byte ? 1 : kNoBreakSpace.size());
  }
  return cell;
}

inline std::string_view unpadded(std::string_view cell) {
  const bool is_bare =
      cell.empty() || !(may_be_padding(cell.front()) || may_be_padding(cell.back()));
  return is_bare ? cell : without_padding(cell);
}

/// Most cells end within a few words, which is sooner than a call to memchr pays.
inline size_t find_near(std::string_view text, char wanted) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  for (size_t at = 0; at < text.size(); at += 8) {
    const uint64_t bytes = first_eight({text.data() + at, text.size() - at}) ^ kEachByte * wanted;
    const uint64_t zeros = (bytes - kEachByte) & ~bytes & kEachByte * 0x80;
    if (zeros != 0) return at + std::countr_zero(zeros) / 8;
  }
  return kNotFound;
}

/// A spreadsheet that expected another separator keeps a line in one cell, and saves that padded
/// or in quotes.
std::string_view unwrapped(std::string_view line, char separator) {
  while (line.ends_with(separator == ';' ? ',' : ';')) line.remove_suffix(1);
  return without_outer_quotes(line);
}

bool is_wrapped_header(std::string_view line, char separator) {
  std::string_view names = unwrapped(line, separator);
  const bool is_prose = contains(names, std::string{separator, ' '});
  if (names.size() == line.size() || is_prose) return false;
  size_t familiar = 0;
  while (!names.empty()) familiar += is_familiar_name(take_field(names, separator));
  return familiar >= 2;
}

}  // namespace

bool CsvRecords::next() {
  constexpr size_t kLatestHeaderLine = 16;
  for (std::string_view line; input_.next_line(line);) {
    if (input_.line_number() <= kLatestHeaderLine && separator_ != ' ')
      is_wrapped_ = is_wrapped_ || is_wrapped_header(line, separator_);
    if (is_wrapped_) line = unwrapped(line, separator_);
    if (!split_plain(line)) split_quoted(line);
    if (width() > 0) return true;
  }
  return false;
}

size_t CsvRecords::width() const {
  size_t width = cells_.size();
  while (width > 0 && cells_[width - 1].empty()) --width;
  return width;
}

bool CsvRecords::split_plain(std::string_view line) {
  if (separator_ == ' ' || line.find('"') != kNotFound) return false;
  cells_.clear();
  do {
    const std::string_view cell = unpadded(take_bytes(line, find_near(line, separator_)));
    cells_.emplace_back(cell.data(), cell.size());
  } while (take(line, separator_));
  return true;
}

bool CsvRecords::take_separator(std::string_view& line) const {
  return separator_ == ' ' ? take_blanks(line) > 0 : take(line, separator_);
}

std::string_view CsvRecords::take_bare_cell(std::string_view& line) const {
  if (separator_ != ' ') return take_bytes(line, line.find(separator_));
  // NumPy's "# " belongs to the first name.
  return take_bytes(line, line.find_first_of(" \t", line.starts_with("# ") ? 2 : 0));
}

void CsvRecords::split_quoted(std::string_view line) {
  unquoted_.clear();
  cell_ends_.clear();
  if (separator_ == ' ') line = trim(line);
  do {
    take_while(line, [](char c) { return c == ' '; });
    if (take(line, '"')) append_quoted(line);
    unquoted_ += take_bare_cell(line);
    cell_ends_.push_back(unquoted_.size());
  } while (take_separator(line));

  cells_.clear();
  size_t start = 0;
  for (const size_t end : cell_ends_) {
    cells_.push_back(unpadded(std::string_view(unquoted_).substr(start, end - start)));
    start = end;
  }
}

/// Takes up to the closing quote, which may be on a later line.
void CsvRecords::append_quoted(std::string_view& line) {
  const size_t first_line = input_.line_number();
  while (true) {
    unquoted_ += take_bytes(line, line.find('"'));
    if (take(line, '"')) {
      if (!take(line, '"')) return;
      unquoted_ += '"';
    } else if (unquoted_.size() < kMaxLineBytes && input_.next_line(line)) {
      unquoted_ += '\n';
    } else {
      throw input_.error("a quotation mark is never closed", "the table may be cut short",
                         first_line);
    }
  }
}

}  // namespace telltale::formats
