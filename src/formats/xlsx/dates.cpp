#include "formats/xlsx/dates.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "formats/input/scan.h"

namespace telltale::formats {

bool is_date_format(unsigned id, std::string_view code) {
  if (code.empty()) {
    return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
           (id >= 50 && id <= 58);
  }
  while (!code.empty()) {
    const std::string_view next = take_bytes(code, 1);
    if (next == "\"" || next == "[") {
      take_field(code, next == "[" ? ']' : '"');
    } else if (contains("\\_*", next)) {
      take_bytes(code, 1);
    } else if (contains("ymdhsYMDHS", next)) {
      return true;
    }
  }
  return false;
}

std::string date_text(double days, bool from_1904) {
  namespace chrono = std::chrono;
  constexpr double kDaysToYear9999 = 2'900'000;
  if (!(days >= 0 && days < kDaysToYear9999)) return fmt::format("{}", days);
  // A spreadsheet keeps milliseconds, and the digits below them are the noise of the division.
  const chrono::milliseconds since(std::llround(days * 86'400'000));
  const auto whole_days = chrono::floor<chrono::days>(since);
  const chrono::hh_mm_ss time(since - whole_days);
  std::string text = fmt::format("{:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(),
                                 time.seconds().count());
  if (time.subseconds().count() != 0) text += fmt::format(".{:03}", time.subseconds().count());
  if (whole_days.count() == 0) return text;
  const chrono::sys_days origin =
      from_1904 ? chrono::year(1904) / 1 / 1 : chrono::year(1899) / 12 / 30;
  const chrono::year_month_day date(origin + whole_days);
  const std::string day =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  return since == whole_days ? day : day + 'T' + text;
}

}  // namespace telltale::formats
