#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace telltale {

/// The `name` of each entry of a table.
template <typename Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(std::size(table));
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

/// "a, b, c", or "a, b and 7 more" if there are over `most`.
inline std::string some_of(std::span<const std::string> names, size_t most) {
  if (names.size() <= most) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.first(most), ", "), names.size() - most);
}

/// The entry of that name, in any letter case. An unknown name lists the valid ones.
template <typename Table>
const auto& find_named(const Table& table, std::string_view name, std::string_view what) {
  for (const auto& entry : table) {
    if (equal_ignoring_case(entry.name, name)) return entry;
  }
  throw Error(fmt::format("unknown {} '{}'", what, name),
              fmt::format("use one of: {}", fmt::join(names_in(table), ", ")));
}

}  // namespace telltale
