#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace telltale {

/// Markup, as opposed to text. Only `html` makes it, so users' text cannot become any.
struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }
};

/// Safe in an element and in a quoted attribute.
std::string escape_html(std::string_view text);

/// Fills in a pattern as fmt does. Every argument that is text is escaped.
template <typename... Arguments>
Html html(std::string_view pattern, const Arguments&... arguments) {
  const auto safe = []<typename T>(const T& argument) {
    if constexpr (std::is_same_v<T, Html>) {
      return argument.markup;
    } else if constexpr (std::is_arithmetic_v<T>) {
      return argument;
    } else {
      return escape_html(argument);
    }
  };
  static_cast<void>(safe);
  return {fmt::format(fmt::runtime(pattern), safe(arguments)...)};
}

}  // namespace telltale
