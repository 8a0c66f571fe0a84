#pragma once

#include <map>
#include <string>
#include <string_view>

namespace telltale::exporting {

using Blanks = std::map<std::string, std::string, std::less<>>;

/// Replaces each `@{name}` in one pass. fmt's own marks would not do: source is full of braces.
inline std::string fill(std::string_view pattern, const Blanks& blanks) {
  std::string text;
  for (size_t at = 0; (at = pattern.find("@{")) != std::string_view::npos;) {
    const size_t end = pattern.find('}', at);
    text.append(pattern.substr(0, at));
    text += blanks.at(std::string(pattern.substr(at + 2, end - at - 2)));
    pattern.remove_prefix(end + 1);
  }
  return text.append(pattern);
}

}  // namespace telltale::exporting
