#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/fields.h"
#include "base/text.h"

// The small amount of parsing that the files of /proc and /sys need.

namespace telltale::sensors {

/// Empty unless all of the text, but for surrounding space, is a number.
template <typename Integer>
std::optional<Integer> integer_in(std::string_view text, int base = 10) {
  text = trim(text);
  Integer value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace telltale::sensors
