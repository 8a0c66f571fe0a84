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

struct Date {
  unsigned year = 0;
  unsigned month = 0;
  unsigned day = 0;

  std::optional<double> seconds() const {
    namespace chrono = std::chrono;
    const auto date =
        chrono::year(static_cast<int>(year)) / chrono::month(month) / chrono::day(day);
    if (year == 0 || !date.ok()) return std::nullopt;
    return kDayS * static_cast<double>(chrono::sys_days(date).time_since_epoch().count());
  }
};

/// Takes nothing unless two or four digits stand there, and are no hour.
void take_year(std::string_view& text, Date& date) {
  std::string_view rest = text;
  const size_t digits = take_digits(rest).size();
  if ((digits != 2 && digits != 4) || rest.starts_with(':')) return;
  date.year = take_number(text, digits, 9999).value_or(0) + (digits == 2 ? 2000 : 0);
}

void take_weekday(std::string_view& text) {
  if (!is_letter(text[0]) || !is_one_of(lower_case(text.substr(0, 3)),
                                        {"mon", "tue", "wed", "thu", "fri", "sat", "sun"})) {
    return;
  }
  take_while(text, is_letter);
  take(text, ',');
  take_blanks(text);
}

/// The year is left zero if it may follow the time.
Date take_date(std::string_view& text, DateOrder order) {
  Date date;
  const auto take_mark = [&] { return !text.empty() && contains("-/. ", take_bytes(text, 1)); };
  if (text.size() >= 4 && all_digits(text.substr(0, 4))) {
    date.year = take_number(text, 4, 9999).value_or(0);
    if (take_mark()) date.month = take_month(text);
    if (take_mark()) date.day = take_number(text, 2, 31).value_or(0);
  } else if (!text.empty() && is_letter(text[0])) {
    date.month = take_month(text);
    take_blanks(text);
    date.day = take_number(text, 2, 31).value_or(0);
    take(text, ',');
    take_blanks(text);
    take_year(text, date);
  } else {
    const bool is_swapped = order == DateOrder::kMonthFirst && is_slashed_date(text);
    date.day = take_number(text, 2, 31).value_or(0);
    if (take_mark())
      date.month = is_swapped ? take_number(text, 2, 31).value_or(0) : take_month(text);
    if (take_mark()) take_year(text, date);
    if (is_swapped) std::swap(date.day, date.month);
  }
  return date;
}

/// Zero if there is none.
double take_fraction(std::string_view& text) {
  if (!take(text, '.') && !take(text, ',')) return 0;
  uint64_t fraction = 0;
  std::string_view decimals = take_digits(text).substr(0, 18);
  const size_t digits = take_digits_into(decimals, fraction);
  return static_cast<double>(fraction) / std::pow(10.0, digits);
}

std::optional<double> take_time_of_day_s(std::string_view& text) {
  const auto hour = take_number(text, 2, 24);
  const auto minute = take(text, ':') ? take_number(text, 2, 59) : std::nullopt;
  const bool has_seconds = take(text, ':');
  const auto second = has_seconds ? take_number(text, 2, 60) : 0;
  if (!hour || !minute || !second) return std::nullopt;
  const double seconds =
      *hour * 3600 + *minute * 60 + *second + (has_seconds ? take_fraction(text) : 0);
  if (!take(text, "\u202f")) take_blanks(text);
  if (take(text, "AM") || take(text, "am")) return *hour == 12 ? seconds - kDayS / 2 : seconds;
  if (take(text, "PM") || take(text, "pm")) return *hour == 12 ? seconds : seconds + kDayS / 2;
  return seconds;
}

/// "05:09.5"
std::optional<double> minutes_and_seconds(std::string_view text) {
  const auto minute = take_number(text, 2, 59);
  const auto second = take(text, ':') ? take_number(text, 2, 59) : std::nullopt;
  if (!minute || !second || text.empty()) return std::nullopt;
  const double fraction = take_fraction(text);
  return text.empty() ? std::optional(*minute * 60 + *second + fraction) : std::nullopt;
}

/// The time that is nearest to `previous_s` of all that a clock of that period shows alike.
double nearest_turn(double time_s, std::optional<double> previous_s, double period_s) {
  return time_s + period_s * std::round((previous_s.value_or(time_s) - time_s) / period_s);
}

/// How far the zone is ahead of UTC.
double take_zone_s(std::string_view& text) {
  take_blanks(text);
  if (take(text, 'Z')) return 0;
  if (!take(text, "UTC")) take(text, "GMT");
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
  constexpr double kHourS = 3600;
  std::optional<Date> date;
  if (text.size() > 4 && text[1] != ':' && text[2] != ':') {
    take_weekday(text);
    date = take_date(text, order);
    if (text.empty()) return date->seconds();
    if (!take(text, 'T') && !take(text, ", ")) take_blanks(text);
  } else if (const std::optional<double> time_s = minutes_and_seconds(text)) {
    return nearest_turn(*time_s, previous_s, kHourS);
  }
  const std::optional<double> time_s = take_time_of_day_s(text);
  const double zone_s = take_zone_s(text);
  if (date && date->year == 0) {
    take_blanks(text);
    take_year(text, *date);
  }
  if (!time_s || !text.empty()) return std::nullopt;
  if (!date) return nearest_turn(*time_s, previous_s, kDayS) - zone_s;
  const std::optional<double> date_s = date->seconds();
  if (!date_s) return std::nullopt;
  return *date_s + *time_s - zone_s;
}

}  // namespace telltale::formats
