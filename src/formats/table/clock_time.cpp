#include "formats/table/clock_time.h"

#include <chrono>
#include <cmath>

#include "base/text.h"

namespace telltale::formats {
namespace {

/// Up to `digits` digits, whose value is at most `largest`.
std::optional<unsigned> take_number(std::string_view& text, size_t digits, unsigned largest) {
  std::string_view start = text.substr(0, digits);
  const std::optional<uint64_t> value = whole_number(take_bytes(text, take_digits(start).size()));
  if (!value || *value > largest) return std::nullopt;
  return *value;
}

/// Its number, or the first three letters of its English name. Zero for neither.
unsigned take_month(std::string_view& text) {
  constexpr std::string_view kNames[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                         "jul", "aug", "sep", "oct", "nov", "dec"};
  const auto* name = std::ranges::find(kNames, lower_case(text.substr(0, 3)));
  if (name == std::end(kNames)) return take_number(text, 2, 12).value_or(0);
  take_while(text, is_letter);
  return name - kNames + 1;
}

std::optional<double> take_date_s(std::string_view& text, DateOrder order) {
  namespace chrono = std::chrono;
  unsigned year = 0;
  unsigned month = 0;
  unsigned day = 0;
  const auto take_mark = [&] { return !text.empty() && contains("-/. ", take_bytes(text, 1)); };
  if (all_digits(text.substr(0, 4))) {
    year = take_number(text, 4, 9999).value_or(0);
    if (take_mark()) month = take_month(text);
    if (take_mark()) day = take_number(text, 2, 31).value_or(0);
  } else {
    const bool is_swapped = order == DateOrder::kMonthFirst && is_slashed_date(text);
    day = take_number(text, 2, 31).value_or(0);
    if (take_mark()) month = is_swapped ? take_number(text, 2, 31).value_or(0) : take_month(text);
    if (take_mark() && text.size() >= 4 && all_digits(text.substr(0, 4)))
      year = take_number(text, 4, 9999).value_or(0);
    if (is_swapped) std::swap(day, month);
  }
  if (year == 0) return std::nullopt;
  const auto date = chrono::year(static_cast<int>(year)) / chrono::month(month) / chrono::day(day);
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
    std::string_view decimals = take_digits(text).substr(0, 18);
    const size_t digits = take_digits_into(decimals, fraction);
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

bool is_slashed_date(std::string_view text) {
  return take_digits(text).size() <= 2 && (take(text, '/') || take(text, '-')) &&
         !take_digits(text).empty();
}

std::optional<double> clock_time_s(std::string_view text, std::optional<double> previous_s,
                                   DateOrder order) {
  std::optional<double> date_s;
  if (text.size() > 4 && text[1] != ':' && text[2] != ':') {
    date_s = take_date_s(text, order);
    if (!date_s || text.empty()) return date_s;
    if (!take(text, 'T') && !take(text, ", ")) take_blanks(text);
  }
  const std::optional<double> time_s = take_time_of_day_s(text);
  const double zone_s = take_zone_s(text);
  if (!time_s || !text.empty()) return std::nullopt;
  if (!date_s) date_s = kDayS * std::round((previous_s.value_or(*time_s) - *time_s) / kDayS);
  return *date_s + *time_s - zone_s;
}

}  // namespace telltale::formats
