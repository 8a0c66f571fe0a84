#pragma once

#include <string_view>

#include "formats/input/scan.h"

// The column that says where perf counted, if it did not add everything up.
namespace telltale::formats {

/// Takes "CPU3", "S0", "N1", "S0-D0-C5", "S0-D0-L3-ID0" and the like, or nothing.
inline std::string_view take_cpus(std::string_view& text) {
  if (!text.starts_with('C') && !text.starts_with('S') && !text.starts_with('N')) return {};
  std::string_view rest = text;
  do {
    if (take_while(rest, is_letter).empty() || take_digits(rest).empty()) return {};
  } while (take(rest, '-'));
  return take_bytes(text, text.size() - rest.size());
}

/// Whether the number of CPUs follows this place.
inline bool is_group_of_cpus(std::string_view place) { return !place.starts_with("CPU"); }

/// Calls `parse(thread, rest)` for each way in which `text` may start with NAME-TID, until one
/// succeeds. The name is not quoted, and may hold dashes, digits and separators.
template <typename Parse>
bool parse_after_thread(std::string_view text, const Parse& parse) {
  constexpr size_t kLongestName = 64;
  for (size_t dash = text.find('-'); dash <= kLongestName; dash = text.find('-', dash + 1)) {
    std::string_view rest = text.substr(dash + 1);
    if (take_digits(rest).empty()) continue;
    if (parse(text.substr(0, text.size() - rest.size()), rest)) return true;
  }
  return false;
}

}  // namespace telltale::formats
