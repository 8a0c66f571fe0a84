#include "formats/table/clock_time.h"

#include <chrono>
#include <cmath>

#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

constexpr double kDayS = 86400;

/// Up to `digits` digits, whose value is at most `largest`.
std::optional<unsigned> take_number(std::string_view& text, size_t digits, unsigned largest) {
  std::string_view start = text.substr(0, digits);
  const std::optional<uint64_t> value = whole_number(take_bytes(text, take_digits(start).size()));
  if (!value || *value > largest) return std::nullopt;
  return *value;
}

std::optional<double> take_date_s(std::string_view& text) {
  namespace chrono = std::chrono;
  const auto year = take_number(text, 4, 9999);
  const auto month = take(text, '-') || take(text, '/') ? take_number(text, 2, 12) : std::nullopt;
  const auto day = take(text, '-') || take(text, '/') ? take_number(text, 2, 31) : std::nullopt;
  if (!year || !month || !day) return std::nullopt;
  const auto date =
      chrono::year(static_cast<int>(*year)) / chrono::month(*month) / chrono::day(*day);
  if (!date.ok()) return std::nullopt;
  return kDayS * static_cast<double>(chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> take_time_of_day_s(std::string_view& text) {
  const auto hour = take_number(text, 2, 24);
  const auto minute = take(text, ':') ? take_number(text, 2, 59) : std::nullopt;
  const auto second = take(text, ':') ? take_number(text, 2, 60) : 0;
  if (!hour || !minute || !second) return std::nullopt;
  double seconds = *hour * 3600 + *minute * 60 + *second;
  if (take(text, '.') || take(text, ',')) {
    uint64_t fraction = 0;
    const size_t digits = take_digits_into(text, fraction);
    seconds += static_cast<double>(fraction) / std::pow(10.0, digits);
  }
  if (take(text, " AM")) return *hour == 12 ? seconds - kDayS / 2 : seconds;
  if (take(text, " PM")) return *hour == 12 ? seconds : seconds + kDayS / 2;
  return seconds;
}

/// How far the zone is ahead of UTC.
double take_zone_s(std::string_view& text) {
  take_blanks(text);
  if (take(text, 'Z') || take(text, "UTC")) return 0;
  const int sign = take(text, '+') ? 1 : take(text, '-') ? -1 : 0;
  if (sign == 0) return 0;
  const double hours = take_number(text, 2, 24).value_or(0);
  take(text, ':');
  return sign * (hours * 3600 + take_number(text, 2, 59).value_or(0) * 60);
}

}  // namespace

std::optional<double> clock_time_s(std::string_view text, std::optional<double> previous_s) {
  std::optional<double> date_s;
  if (text.size() > 4 && all_digits(text.substr(0, 4))) {
    date_s = take_date_s(text);
    if (!date_s || text.empty()) return date_s;
    if (!take(text, 'T')) take_blanks(text);
  }
  const std::optional<double> time_s = take_time_of_day_s(text);
  const double zone_s = take_zone_s(text);
  if (!time_s || !text.empty()) return std::nullopt;
  if (!date_s) date_s = kDayS * std::round((previous_s.value_or(*time_s) - *time_s) / kDayS);
  return *date_s + *time_s - zone_s;
}

}  // namespace telltale::formats
