#pragma once

#include <string>
#include <string_view>

// A workbook stores a date as a number of days, and only the cell's format says that it is one.
namespace telltale::formats {

/// For a format's number and, if the workbook spells it out, its code (ECMA-376, 18.8.30).
bool is_date_format(unsigned id, std::string_view code);

/// "2024-03-01T14:05:09.500"; or "14:05:09.500" within the first day.
std::string date_text(double days, bool from_1904);

}  // namespace telltale::formats
