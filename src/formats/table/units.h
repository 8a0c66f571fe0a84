#pragma once

#include <optional>
#include <string_view>

// Units in or under a table's header.
namespace telltale::formats {

struct NameAndUnit {
  std::string_view name;
  std::string_view unit;
};

/// Takes "Time (ms)", "cycles [M]" or just "(ms)" apart. Without brackets, all is the name.
NameAndUnit split_unit(std::string_view heading);

/// Nothing if it is no unit of time.
std::optional<double> seconds_per(std::string_view unit);

/// What brings a known event's values in that unit to counts, or a clock's to milliseconds.
/// Nothing for another name or an unknown unit.
std::optional<double> event_scale(std::string_view name, std::string_view unit);

}  // namespace telltale::formats
