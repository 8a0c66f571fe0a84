#pragma once

#include <string_view>

#include "base/text.h"
#include "recording/channel.h"

namespace telltale::formats {

/// 1e-9 for "ns"; missing if it is no unit of time.
inline double seconds_in(std::string_view unit) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"s", 1}, {"sec", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}, {"ps", 1e-12}, {"fs", 1e-15}};
  for (const auto& [name, seconds] : kUnits) {
    if (equal_ignoring_case(name, unit)) return seconds;
  }
  return kMissing;
}

}  // namespace telltale::formats
