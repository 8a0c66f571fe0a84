#include "formats/capture/text_values.h"

#include "base/text.h"
#include "formats/input/numbers.h"
#include "formats/input/scan.h"
#include "formats/table/column.h"

namespace telltale::formats {
namespace {

/// Instruments write their settings above the values.
constexpr size_t kMostTitleLines = 64;
constexpr size_t kEvidentValues = 16;
constexpr const char* kOneValueHint =
    "a signal in text has a value on each line; for binary samples, name their type with --format";

/// Without what a spreadsheet puts round a lone cell.
std::string_view cell_of(std::string_view line) {
  line = trim(line);
  while (line.ends_with(',') || line.ends_with(';')) line.remove_suffix(1);
  const bool is_quoted = line.size() >= 2 && line.starts_with('"') && line.ends_with('"');
  return trim(is_quoted ? line.substr(1, line.size() - 2) : line);
}

/// What the first lines show.
struct FirstValues {
  void add(std::string_view line, const LocalNumber& number) {
    marks.point |= number.decimal_mark == '.';
    marks.comma |= number.decimal_mark == ',';
    doubts += number.doubtful_mark != 0 ? 1 : 0;
    if (number.doubtful_mark != 0 && doubts == 1) first_doubt = cell_of(line);
    const bool is_bare = number.decimal_mark == 0 && number.doubtful_mark == 0;
    has_hundreds |= is_bare && std::abs(number.value) >= 100 && std::abs(number.value) < 1000;
    const std::string_view before = take_field(line, ',');
    if (line.empty() || !is_digit(line[0]) || !whole_number(before)) return;
    ++with_commas;
    count_up += whole_number(before) == next_index ? 1 : 0;
    next_index = whole_number(before).value_or(0) + 1;
  }

  DecimalMarks marks;
  size_t doubts = 0;  ///< Like "1,234".
  std::string first_doubt;
  bool has_hundreds = false;  ///< Like "999", beside which "1,234" is hardly a little over one.
  size_t with_commas = 0;
  size_t count_up = 0;  ///< Of those, where the digits before the comma number the lines.
  uint64_t next_index = 0;
};

}  // namespace

TextValues::TextValues(Input& input) : input_(input) { survey(); }

void TextValues::survey() {
  constexpr size_t kLinesToSee = 1024;
  Input head = Input::of_text(input_.peek());
  FirstValues first;
  size_t values = 0;
  bool heading_has_comma = false;
  for (std::string_view line; head.line_number() < kLinesToSee && head.next_line(line);) {
    const std::string_view cell = cell_of(line);
    if (const std::optional<LocalNumber> number = local_number(cell)) {
      if (!head.line_is_open()) first.add(trim(line), *number);
      is_evident_ |=
          ++values == kEvidentValues && head.line_number() <= kMostTitleLines + kEvidentValues;
    } else if (values == 0 && !cell.empty() && !cell.starts_with('#')) {
      heading_has_comma = contains(cell, ",") && !line.starts_with('"');
    } else if (!cell.empty() && !means_missing(cell) && values < kEvidentValues) {
      values = 0;
    }
  }
  decimal_mark_ = first.marks.only();

  const bool numbers_lines = first.with_commas > 4 && first.count_up + 1 >= first.with_commas;
  if (numbers_lines || (heading_has_comma && 2 * first.with_commas > values)) {
    throw input_.error("the lines seem to hold two columns, and not one number with a comma",
                       "keep only the column of the signal, under a heading without a comma");
  }
  if (decimal_mark_ == 0 && first.has_hundreds && first.doubts > 0) {
    throw input_.error(
        in_quotes(first.first_doubt) + " is ambiguous: its mark may set off decimals or thousands",
        "save the values without thousands separators, and each with its decimals");
  }
}

std::optional<double> TextValues::next() {
  for (std::string_view line; input_.next_line(line);) {
    const std::string_view cell = cell_of(line);
    std::optional<double> value = decimal_mark_ != ',' ? plain_number(cell) : std::nullopt;
    if (const auto number = value ? std::nullopt : local_number(cell)) {
      const char mark = number->doubtful_mark;
      const bool is_grouped = mark != 0 && decimal_mark_ != 0 && mark != decimal_mark_;
      value = is_grouped ? as_thousands(number->value) : number->value;
    }
    has_begun_ |= value.has_value();
    if (value) return value;
    if (cell.empty()) continue;
    if (has_begun_ && means_missing(cell)) return kMissing;
    if (cell.starts_with('#') || cell.starts_with("```")) continue;
    if (has_begun_ || input_.line_number() > kMostTitleLines)
      throw input_.error(in_quotes(cell) + " is not one number", kOneValueHint);
  }
  if (!has_begun_) throw input_.error("no line holds one number", kOneValueHint);
  return std::nullopt;
}

}  // namespace telltale::formats
