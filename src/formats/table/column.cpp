#include "formats/table/column.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "formats/input/numbers.h"
#include "recording/event_names.h"

namespace telltale::formats {

bool means_missing(std::string_view cell) {
  const bool is_failed_formula =
      cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) && !contains(cell, " ");
  return cell.empty() || is_failed_formula ||
         is_one_of(lower_case(cell),
                   {"na", "n/a", "#n/a", "#nv", "#n/d", "<na>", "nan", "null", "none", "?", "-",
                    "\u2013", "\u2014", "<not counted>", "<not supported>"});
}

void Column::add_other(std::string_view cell, size_t line) {
  const std::optional<LocalNumber> number = cell.empty() ? std::nullopt : local_number(cell);
  if (number && !std::isinf(number->value)) {
    marks_.point |= number->decimal_mark == '.';
    marks_.comma |= number->decimal_mark == ',';
    if (number->doubtful_mark != 0) {
      if (!first_doubt_) {
        first_doubt_ = {std::string(cell), line};
        if (!numbers_.empty() && numbers_.back() >= 100 && number->value < 10)
          doubt_after_hundreds_ = numbers_.size();
      }
      doubtful_marks_.resize(numbers_.size());
      doubtful_marks_.push_back(number->doubtful_mark);
    }
    constexpr double kShortenedFrom = 1e11;
    constexpr size_t kShortenedSize = std::string_view("1.23457E+11").size();
    if (number->value >= kShortenedFrom && cell.size() <= kShortenedSize && !first_rounded_ &&
        contains(cell, "E+")) {
      first_rounded_ = {std::string(cell), line};
    }
    numbers_.push_back(number->value);
  } else if (means_missing(cell)) {
    numbers_.push_back(kMissing);
  } else {
    first_stray_ = {std::string(cell), line};
    turn_into_text();
    add_text(cell);
  }
}

void Column::turn_into_text() {
  for (const double value : release_numbers()) {
    add_text(is_missing(value) ? "" : fmt::to_string(value));
  }
  first_doubt_.reset();
  marks_ = {};
  is_text_ = true;
}

void Column::refuse_strays(const Input& input) const {
  if (!is_text_ || must_be_text_) return;
  if (!is_known_event(name_)) {
    // Names may look like numbers by chance, as hashes do, but then most do not.
    std::vector<int> votes;
    int64_t distinct_votes = 0;
    for (const std::string& text : texts_.texts()) {
      votes.push_back(means_missing(text) ? 0 : local_number(text) ? 1 : -1);
      distinct_votes += votes.back();
    }
    int64_t cell_votes = 0;
    for (const uint32_t code : codes_) cell_votes += votes[code];
    const bool strays_are_rare = cell_votes * 10 >= static_cast<int64_t>(codes_.size()) * 8;
    if (cell_votes < 0 || (distinct_votes < 0 && !strays_are_rare)) return;
  }
  throw input.error(fmt::format("{} in column {} is not a {}number", in_quotes(first_stray_.text),
                                in_quotes(name_), local_number(first_stray_.text) ? "finite " : ""),
                    "correct the cell, or leave it blank if nothing was measured",
                    first_stray_.line);
}

void Column::settle_doubts(char decimal_mark) {
  for (size_t row = 0; row < doubtful_marks_.size(); ++row) {
    const char mark = doubtful_marks_[row];
    if (mark != 0 && mark != decimal_mark) numbers_[row] = as_thousands(numbers_[row]);
  }
  doubtful_marks_ = {};
  first_doubt_.reset();
}

TextColumn Column::release_text() {
  if (!is_text_) turn_into_text();
  return {name_, texts_.release(), std::move(codes_)};
}

}  // namespace telltale::formats
