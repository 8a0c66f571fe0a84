#include "formats/counts/printed_count.h"

#include "base/text.h"
#include "formats/input/numbers.h"
#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

constexpr size_t kMostDigits = 19;  // More is a counter that wrapped below zero.

/// A decimal number as its digits arrive. Exact up to 2^53, like the double that it becomes.
struct Digits {
  double value = 0;
  size_t count = 0;

  void append(std::string_view digits) {
    for (const char digit : digits) value = value * 10 + (digit - '0');
    count += digits.size();
  }

  std::optional<double> with_decimals_from(std::string_view& text) {
    if (count == 0 || count > kMostDigits) return std::nullopt;
    if (text.size() < 2 || (text[0] != '.' && text[0] != ',') || !is_digit(text[1])) return value;
    text.remove_prefix(1);
    std::string_view decimals = take_digits(text).substr(0, 9);
    while (decimals.ends_with('0')) decimals.remove_suffix(1);
    append(decimals);
    double scale = 1;
    for (size_t i = 0; i < decimals.size(); ++i) scale *= 10;
    return value / scale;
  }
};

bool take_any_mark(std::string_view& text) {
  return take(text, ',') || take(text, '.') || take_group_mark(text);
}

/// Takes a mark and the group of digits after it.
std::string_view take_group(std::string_view& text) {
  std::string_view rest = text;
  if (!take_any_mark(rest)) return {};
  const std::string_view group = take_digits(rest);
  // India groups by two, but never last.
  const bool more_follow = rest.size() > 3 && rest[0] == text[0] && is_digit(rest[1]);
  if (group.size() != 3 && group.size() != 4 && !(group.size() == 2 && more_follow)) return {};
  text = rest;
  return group;
}

}  // namespace

bool take_absence(std::string_view& text, Figures& figures) {
  figures.is_supported = !take(text, "<not supported>");
  return !figures.is_supported || take(text, "<not counted>");
}

std::optional<double> take_printed_count(std::string_view& text) {
  Digits digits;
  std::string_view group = take_digits(text);
  const bool may_be_grouped = group.size() <= 4 && !group.starts_with('0');
  for (; !group.empty(); group = may_be_grouped ? take_group(text) : "") digits.append(group);
  return digits.with_decimals_from(text);
}

std::optional<double> take_decimal(std::string_view& text) {
  Digits digits;
  digits.append(take_digits(text));
  return digits.with_decimals_from(text);
}

void read_percentages(std::string_view remarks, Figures& figures) {
  for (int found = 0; found < 2; ++found) {
    remarks = trim(remarks);
    if (!remarks.ends_with(')') && !remarks.ends_with(']')) return;  // Early perf had brackets.
    const size_t open = remarks.rfind(remarks.back() == ')' ? '(' : '[');
    if (open == kNotFound) return;
    std::string_view inside = trim(remarks.substr(open + 1));
    const bool is_spread = take(inside, "+-");
    take_blanks(inside);
    const std::optional<double> percent = take_decimal(inside);
    if (!percent || !inside.starts_with('%')) return;
    (is_spread ? figures.spread_percent : figures.running_percent) = *percent;
    remarks = remarks.substr(0, open);
  }
}

}  // namespace telltale::formats
