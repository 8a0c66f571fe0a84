#include "formats/table/side_rows.h"

#include <algorithm>

#include "base/text.h"
#include "formats/input/scan.h"
#include "formats/table/column.h"

namespace telltale::formats {
namespace {

enum class Summary : uint8_t { kNone, kTotal, kStatistic };

Summary summary_named(std::string_view cell) {
  // In lower case, "sum" and "max" are as likely to be programs.
  if (cell.size() < 3 || ((cell[0] < 'A' || cell[0] > 'Z') && cell != "total")) {
    return Summary::kNone;
  }
  if (cell.ends_with(':')) cell.remove_suffix(1);
  const auto is_it = [&](std::string_view word) {
    return word.size() == cell.size() && word[0] == (cell[0] | 0x20) &&
           equal_ignoring_case(word, cell);
  };
  static constexpr std::string_view kTotals[] = {"total",  "totals", "grand total", "subtotal",
                                                 "gesamt", "summe",  "totale",      "totaal"};
  static constexpr std::string_view kStatistics[] = {
      "sum", "average", "avg", "mean", "median", "min", "max", "stdev", "std dev", "mittelwert"};
  if (std::ranges::any_of(kTotals, is_it)) return Summary::kTotal;
  return std::ranges::any_of(kStatistics, is_it) ? Summary::kStatistic : Summary::kNone;
}

/// A row that sums up others has no label of its own: at most a count of theirs.
bool has_own_label(RowCells cells, std::span<const ColumnRole> roles) {
  const size_t at = std::ranges::find(roles, ColumnRole::kLabel) - roles.begin();
  return at < cells.size() && !means_missing(cells[at]) && is_letter(cells[at][0]) &&
         summary_named(cells[at]) == Summary::kNone;
}

}  // namespace

bool is_commented_out(std::string_view first_cell) {
  return first_cell.size() > 1 && first_cell[0] == '#' && !is_digit(first_cell[1]) &&
         first_cell[1] != '#' && !means_missing(first_cell);
}

bool is_remark(RowCells cells) {
  const std::string_view text = cells[0];
  if (text.empty() || !(is_letter(text[0]) || text[0] == '(' || text[0] == '*')) return false;
  // With one of these, it may be a row that was saved with another separator.
  const bool is_prose =
      contains(text, " ") && text.find_first_of(";|\t") == kNotFound && !contains(text, ",");
  return is_prose && std::ranges::all_of(cells.subspan(1), &std::string_view::empty);
}

bool is_ruling(RowCells cells) {
  return cells.size() == 1 &&
         (cells[0] == "\x1a" ||
          (cells[0].size() > 2 && cells[0].find_first_not_of("-=+_ ") == kNotFound));
}

bool is_summary(RowCells cells, std::span<const ColumnRole> roles) {
  for (size_t i = 0; i < cells.size(); ++i) {
    const ColumnRole role = roles[i];
    if (i > 0 && role < ColumnRole::kLabel) continue;
    const Summary summary = summary_named(cells[i]);
    if (summary == Summary::kNone) continue;
    if (role != ColumnRole::kTime && has_own_label(cells, roles)) return false;
    if (role == ColumnRole::kLabel || role == ColumnRole::kTime || role == ColumnRole::kId) {
      return true;
    }
    if (i > 0 && role == ColumnRole::kProgram && !cells[0].empty()) continue;
    if (summary == Summary::kTotal && role != ColumnRole::kProgram) return true;
    if (std::ranges::any_of(cells, &std::string_view::empty)) return true;
  }
  return false;
}

}  // namespace telltale::formats
