#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace telltale::formats {

/// How a table was saved, as far as its first records show.
struct CsvLayout {
  char separator = ',';
  size_t header_line = 0;           ///< Where the header ends. Titles come before it.
  std::vector<std::string> header;  ///< Empty if the rows have none above them.
  bool has_row_numbers = false;     ///< In a first column that the file's header leaves out.
};

/// Tells the cells of rows from those of a header.
using NumberTest = bool (*)(std::string_view cell);
bool is_decimal_number(std::string_view cell);

/// Nothing if the text has no columns.
std::optional<CsvLayout> find_csv_layout(std::string_view head,
                                         NumberTest is_number = is_decimal_number);

}  // namespace telltale::formats
