#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/input/input.h"

namespace telltale::formats {

/// Splits an input into records of cells, without their quotes or padding. Blank records are
/// passed over. A space as the separator stands for any run of blanks.
class CsvRecords {
 public:
  CsvRecords(Input& input, char separator) : input_(input), separator_(separator) {}

  bool next();
  /// These last until the next record.
  std::span<const std::string_view> cells() const { return cells_; }
  /// How many cells there are, not counting the blank ones at the end.
  size_t width() const;

 private:
  bool split_plain(std::string_view line);
  bool take_separator(std::string_view& line) const;
  std::string_view take_bare_cell(std::string_view& line) const;
  void split_quoted(std::string_view line);
  void append_quoted(std::string_view& line);

  Input& input_;
  char separator_;
  bool is_wrapped_ = false;
  std::vector<std::string_view> cells_;
  std::string unquoted_;
  std::vector<size_t> cell_ends_;
};

}  // namespace telltale::formats
