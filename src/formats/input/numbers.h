#pragma once

#include <optional>
#include <string_view>

namespace telltale::formats {

/// A number as C writes it, and nothing else. Infinities and NaN pass.
std::optional<double> plain_number(std::string_view text);

/// A number as some locale writes it.
struct LocalNumber {
  double value = 0;
  /// The decimal mark that the spelling proves: ',' for "1,5" and for "1.234.567". Else zero.
  char decimal_mark = 0;
  /// The mark of "1,234" or "1.234", which may set off thousands or decimals. Else zero.
  /// `value` takes it for a decimal mark.
  char doubtful_mark = 0;
};

/// Takes either decimal mark, and digits grouped by points, commas, apostrophes or spaces.
std::optional<LocalNumber> local_number(std::string_view text);

/// The value of a doubtful number whose mark turned out to set off thousands.
double as_thousands(double value);

/// "1" for "1.0" and "1,00"; any other text as it is.
std::string_view without_zero_fraction(std::string_view text);

/// Takes a mark that can only group digits, such as a no-break space.
bool take_group_mark(std::string_view& text);

}  // namespace telltale::formats
