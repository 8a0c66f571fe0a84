#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/fields.h"
#include "formats/input/digits.h"

// Small steps for parsing a line. Each `take_` removes what it returns from the front of the text.
namespace telltale::formats {

inline constexpr size_t kNotFound = std::string_view::npos;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

inline bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != kNotFound;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// `starts_with` for the innermost loops, where a call to memcmp costs more than the comparison.
[[gnu::always_inline]] inline bool starts_alike(std::string_view text, std::string_view prefix) {
  const size_t size = prefix.size();
  if (text.size() < size) return false;
  if (size < 8) return first_eight({text.data(), size}) == first_eight(prefix);
  const auto differ_at = [&](size_t at) {
    return std::memcmp(text.data() + at, prefix.data() + at, 8) != 0;
  };
  for (size_t at = 0; at + 8 < size; at += 8) {
    if (differ_at(at)) return false;
  }
  return !differ_at(size - 8);
}

inline bool take(std::string_view& text, char prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(1);
  return true;
}

inline bool take(std::string_view& text, std::string_view prefix) {
  // Unlike `starts_with`, this compares a constant prefix without a call.
  if (text.size() < prefix.size()) return false;
  if (std::char_traits<char>::compare(text.data(), prefix.data(), prefix.size()) != 0) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// `count` bytes, or all that there are.
[[gnu::always_inline]] inline std::string_view take_bytes(std::string_view& text, size_t count) {
  const std::string_view taken(text.data(), std::min(count, text.size()));
  text.remove_prefix(taken.size());
  return taken;
}

template <typename Predicate>
std::string_view take_while(std::string_view& text, Predicate holds) {
  size_t count = 0;
  while (count < text.size() && holds(text[count])) ++count;
  return take_bytes(text, count);
}

inline std::string_view take_digits(std::string_view& text) {
  return take_while(text, [](char c) { return is_digit(c); });
}

/// Returns how many there were.
inline size_t take_blanks(std::string_view& text) {
  return take_while(text, [](char c) { return is_blank(c); }).size();
}

/// The next run of bytes that are not blank; the blanks before it go too.
inline std::string_view take_word(std::string_view& text) {
  take_blanks(text);
  return take_while(text, [](char c) { return !is_blank(c); });
}

/// The text itself, unless it is one quotation from end to end.
inline std::string_view without_outer_quotes(std::string_view text) {
  const bool is_quoted = text.starts_with('"') && text.find('"', 1) == text.size() - 1;
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

/// Users' text in quotation marks, and short enough for a message.
inline std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 60;
  return '"' + std::string(text.substr(0, kLongest)) + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace telltale::formats
