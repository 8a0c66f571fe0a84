#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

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

inline bool take(std::string_view& text, char prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(1);
  return true;
}

inline bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// `count` bytes, or all that there are.
inline std::string_view take_bytes(std::string_view& text, size_t count) {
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

/// Up to the next `separator`, which goes too.
inline std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = take_bytes(text, text.find(separator));
  take(text, separator);
  return field;
}

/// Takes digits, appending them to `value`, and returns how many. Past 19, `value` wraps.
inline size_t take_digits_into(std::string_view& text, uint64_t& value) {
  size_t count = 0;
  for (; count < text.size() && is_digit(text[count]); ++count) {
    value = value * 10 + (text[count] - '0');
  }
  text.remove_prefix(count);
  return count;
}

/// The value of up to 19 digits.
inline std::optional<uint64_t> whole_number(std::string_view text) {
  uint64_t value = 0;
  const size_t digits = take_digits_into(text, value);
  if (digits == 0 || digits > 19 || !text.empty()) return std::nullopt;
  return value;
}

/// Users' text in quotation marks, and short enough for a message.
inline std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 60;
  return '"' + std::string(text.substr(0, kLongest)) + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace telltale::formats
