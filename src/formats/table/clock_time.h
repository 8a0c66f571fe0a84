#pragma once

#include <optional>
#include <string_view>

namespace telltale::formats {

/// Seconds for an ISO 8601 date and time, or for a time of day such as "23:59:58.5". A time of
/// day falls on the day that brings it nearest to `previous_s`, so a run may pass midnight.
std::optional<double> clock_time_s(std::string_view text, std::optional<double> previous_s);

}  // namespace telltale::formats
