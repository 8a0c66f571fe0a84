#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/input/scan.h"

namespace telltale::formats {

inline constexpr double kDayS = 86400;

/// Of a date like 03/04/2024. Other spellings show their order.
enum class DateOrder : uint8_t { kDayFirst, kMonthFirst };

/// A quick look, which spares plain numbers the full one.
inline bool may_be_clock_time(std::string_view text) {
  return text.size() > 4 && (text[1] == ':' || text[2] == ':' || text[4] == '-' || text[4] == '/' ||
                             (text.size() > 7 && contains(text, " ")));
}

/// Whether it starts with a date whose `DateOrder` has to be given.
bool is_slashed_date(std::string_view text);

/// Seconds for a date and time, or for a time of day such as "23:59:58.5". A time of day falls on
/// the day that brings it nearest to `previous_s`, so a run may pass midnight. Dates are ISO
/// 8601's, or like 15.03.2024, 15/03/24, 15 Mar 2024, Mar 15, 2024 or that of `date -u`.
/// "05:09.5" is minutes and seconds, which is how a spreadsheet shortens any time with a fraction.
std::optional<double> clock_time_s(std::string_view text, std::optional<double> previous_s,
                                   DateOrder order);

}  // namespace telltale::formats
