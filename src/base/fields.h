#pragma once

#include <algorithm>
#include <string_view>

namespace telltale {

/// Removes the first field and its separator from `text`, and returns the field.
inline std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field(text.data(), std::min(text.find(separator), text.size()));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

}  // namespace telltale
