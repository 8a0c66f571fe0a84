#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/input/input.h"
#include "formats/input/interner.h"
#include "formats/input/scan.h"
#include "recording/recording.h"

namespace telltale::formats {

/// Whether a cell is blank, "NA", a failed formula's "#DIV/0!" or the like.
bool means_missing(std::string_view cell);

/// Which decimal marks some cells have proved.
struct DecimalMarks {
  bool point = false;
  bool comma = false;

  /// Zero if neither or both.
  char only() const { return point == comma ? '\0' : point ? '.' : ','; }
};

/// Gathers one column's cells: as numbers while they all are, and as text after that.
class Column {
 public:
  /// A cell that a message may have to point at.
  struct Cell {
    std::string text;
    size_t line = 0;
  };

  /// A column that starts as text stays so, whatever it holds.
  Column(std::string name, bool is_text)
      : name_(std::move(name)), is_text_(is_text), must_be_text_(is_text) {}

  void add(std::string_view cell, size_t line) {
    if (is_text_) return add_text(cell);
    if (const std::optional<uint64_t> whole = whole_number(cell)) {
      return numbers_.push_back(static_cast<double>(*whole));
    }
    add_other(cell, line);
  }
  void add_number(double value) { numbers_.push_back(value); }

  const std::string& name() const { return name_; }
  bool is_text() const { return is_text_; }
  const std::vector<double>& numbers() const { return numbers_; }

  bool repeats_text_at(size_t row) const { return codes_[row] == codes_[row - 1]; }

  /// Throws if this is a column of numbers that a few other cells turned into text.
  void refuse_strays(const Input& input) const;

  /// The cell that turned the column into text.
  const Cell& first_stray() const { return first_stray_; }
  /// The first cell like "1.23457E+11", as a spreadsheet shortens long numbers.
  const std::optional<Cell>& first_rounded() const { return first_rounded_; }

  DecimalMarks decimal_marks() const { return marks_; }
  /// The first cell like "1,234", whose value depends on the decimal mark.
  const std::optional<Cell>& first_doubt() const { return first_doubt_; }
  /// That cell's row, if it is like the second of "999" and "1,000".
  std::optional<size_t> doubt_after_hundreds() const { return doubt_after_hundreds_; }
  void settle_doubts(char decimal_mark);

  /// Each of these leaves the column empty.
  std::vector<double> release_numbers() { return std::move(numbers_); }
  TextColumn release_text();

 private:
  void add_text(std::string_view cell) { codes_.push_back(texts_.intern(cell).first); }
  void add_other(std::string_view cell, size_t line);
  void turn_into_text();

  std::string name_;
  bool is_text_;
  bool must_be_text_;

  std::vector<double> numbers_;
  DecimalMarks marks_;
  std::optional<Cell> first_doubt_;
  std::optional<size_t> doubt_after_hundreds_;
  std::optional<Cell> first_rounded_;
  std::vector<char> doubtful_marks_;  ///< For each row up to the last in doubt: its mark, or zero.

  Interner texts_;
  std::vector<uint32_t> codes_;
  Cell first_stray_;
};

}  // namespace telltale::formats
