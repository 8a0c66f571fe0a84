#include "formats/table/units.h"

#include "base/text.h"
#include "formats/input/scan.h"
#include "formats/trace/time_unit.h"
#include "recording/event_names.h"

namespace telltale::formats {

NameAndUnit split_unit(std::string_view heading) {
  if (!heading.ends_with(')') && !heading.ends_with(']')) return {heading};
  const size_t open = heading.rfind(heading.back() == ')' ? '(' : '[');
  if (open == kNotFound) return {heading};
  return {trim(heading.substr(0, open)), trim(heading.substr(open + 1, heading.size() - open - 2))};
}

std::optional<double> seconds_per(std::string_view unit) {
  const std::string word = lower_case(unit);
  if (is_one_of(word, {"h", "hours"})) return 3600;
  if (is_one_of(word, {"min", "minutes"})) return 60;
  if (is_one_of(word, {"secs", "seconds"})) return 1;
  if (is_one_of(word, {"msec", "millis", "milliseconds"})) return 1e-3;
  // The micro sign, also as Windows-1252 has it, and Greek mu.
  if (is_one_of(word, {"usec", "microseconds", "\u00b5s", "\xb5s", "\u03bcs"})) return 1e-6;
  if (is_one_of(word, {"nsec", "nanoseconds"})) return 1e-9;
  const double seconds = seconds_in(word);
  return is_missing(seconds) ? std::nullopt : std::optional(seconds);
}

std::optional<double> event_scale(std::string_view name, std::string_view unit) {
  if (unit.empty() || !is_known_event(name)) return std::nullopt;
  if (is_clock_event(name)) {
    const std::optional<double> seconds = seconds_per(unit);
    return seconds ? std::optional(*seconds * 1e3) : std::nullopt;
  }
  const std::string word = lower_case(unit);
  if (is_one_of(word, {"count", "counts", "events", "#", "-"})) return 1;
  if (is_one_of(word, {"k", "thousand", "thousands", "x1000", "1e3"})) return 1e3;
  if (unit == "M" || is_one_of(word, {"million", "millions", "1e6"})) return 1e6;
  if (unit == "G" || is_one_of(word, {"billion", "billions", "1e9"})) return 1e9;
  return std::nullopt;
}

}  // namespace telltale::formats
