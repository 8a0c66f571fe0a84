#pragma once

#include <optional>
#include <string_view>

#include "formats/counts/count.h"

// Numbers as counting tools print them for people, in any locale.
namespace telltale::formats {

/// Takes "<not counted>" or "<not supported>".
bool take_absence(std::string_view& text, Figures& figures);

/// Takes a count such as "1.234.567" or "1 101,01". These tools never print three or four
/// decimals, so the number of digits after a mark tells which kind it is.
std::optional<double> take_printed_count(std::string_view& text);

/// Takes a number whose digits are not grouped, with either decimal mark.
std::optional<double> take_decimal(std::string_view& text);

/// Reads "( +- 0.92% )" and "(29.45%)" at the end of a line.
void read_percentages(std::string_view remarks, Figures& figures);

}  // namespace telltale::formats
