#pragma once

#include <optional>
#include <string_view>

#include "formats/counts/count.h"
#include "formats/input/scan.h"

namespace telltale::formats {

/// Takes a number with either decimal mark. A comma before a digit is one even where commas
/// separate the fields, as no unit starts with a digit.
[[gnu::always_inline]] inline bool take_separated_number(std::string_view& text, double& number) {
  uint64_t digits = 0;
  const size_t whole_digits = take_digits_into(text, digits);
  if (whole_digits == 0 || whole_digits > 19) return false;
  number = static_cast<double>(digits);
  if (text.size() > 1 && (text[0] == '.' || text[0] == ',') && is_digit(text[1])) {
    text.remove_prefix(1);
    uint64_t fraction = 0;
    const size_t decimals = take_digits_into(text, fraction);
    if (decimals >= std::size(kPowersOfTen)) return false;
    const auto scale = static_cast<double>(kPowersOfTen[decimals]);
    number = (number * scale + static_cast<double>(fraction)) / scale;
  }
  return true;
}

[[gnu::always_inline]] inline bool take_separator(std::string_view& text,
                                                  std::string_view separator) {
  return separator.size() == 1 ? take(text, separator[0]) : take(text, separator);
}

/// Reads `RUNNING_NS PERCENT [METRIC...]`.
[[gnu::always_inline]] inline bool parse_running(std::string_view text, std::string_view separator,
                                                 Figures& figures) {
  uint64_t running_ns = 0;
  if (take_digits_into(text, running_ns) == 0 || !take_separator(text, separator)) return false;
  int hundredths = 0;
  const auto take_digit = [&] {
    if (text.empty() || !is_digit(text[0])) return false;
    hundredths = hundredths * 10 + (text[0] - '0');
    text.remove_prefix(1);
    return true;
  };
  if (!take_digit()) return false;
  if (take_digit()) take_digit();
  if (!(take(text, '.') || take(text, ',')) || !take_digit() || !take_digit()) return false;
  if (!text.empty() && !take_separator(text, separator)) return false;
  figures.running_ns = static_cast<double>(running_ns);
  figures.running_percent = hundredths / 100.0;
  return true;
}

/// Where two fields start in a line.
struct FieldStarts {
  const char* value = nullptr;
  const char* running = nullptr;  ///< Null before perf 4.1, which had no such field.
};

/// Parses what follows the time in a line of `perf stat -x`, which has no header and no quoting:
///
///     [PLACE [CPUS]] VALUE UNIT EVENT [CGROUP] [SPREAD%] RUNNING_NS PERCENT [METRIC...]
///
/// Threads, events and decimal commas may all hold the separator, so fields go by their shape.
std::optional<FieldStarts> parse_separated_fields(std::string_view text, std::string_view separator,
                                                  Count& count);

}  // namespace telltale::formats
