#include "formats/input/numbers.h"

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>

#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

bool could_lead_groups(std::string_view digits) {
  return !digits.empty() && digits.size() <= 3 && digits.front() != '0';
}

/// The mark of a text that is wholly like "12,345", or zero.
char doubtful_mark(std::string_view text) {
  if (text.size() < 5 || !could_lead_groups(take_digits(text)) || text.size() != 4) return 0;
  return (text[0] == '.' || text[0] == ',') && all_digits(text.substr(1)) ? text[0] : '\0';
}

/// Reads `text` on the assumption that `decimal_mark` is its decimal mark.
std::optional<LocalNumber> with_decimal_mark(std::string_view text, char decimal_mark) {
  std::array<char, 64> plain{};
  if (text.size() > plain.size()) return std::nullopt;
  LocalNumber number;
  std::string_view group = take_digits(text);
  char* end = std::ranges::copy(group, plain.begin()).out;
  const bool may_be_grouped = could_lead_groups(group);
  bool grouped = false;
  while (may_be_grouped) {
    if (take(text, other_mark(decimal_mark))) {
      number.decimal_mark = decimal_mark;
    } else if (!take_group_mark(text)) {
      break;
    }
    group = take_digits(text);
    if (group.size() != 2 && group.size() != 3) return std::nullopt;  // India groups by two.
    end = std::ranges::copy(group, end).out;
    grouped = true;
  }
  if (grouped && group.size() != 3) return std::nullopt;
  if (take(text, decimal_mark)) {
    number.decimal_mark = decimal_mark;
    *end++ = '.';
  }
  end = std::ranges::copy(text, end).out;
  const std::optional<double> value = plain_number({plain.data(), end});
  if (!value) return std::nullopt;
  number.value = *value;
  return number;
}

std::optional<LocalNumber> unsigned_number(std::string_view text) {
  if (text.starts_with('-')) return std::nullopt;
  const char doubtful = doubtful_mark(text);
  std::optional<LocalNumber> number;
  if (const std::optional<double> plain = plain_number(text)) {
    number = {*plain, std::ranges::find(text, '.') != text.end() ? '.' : '\0'};
  } else {
    number = with_decimal_mark(text, ',');
    if (!number) number = with_decimal_mark(text, '.');
  }
  if (number && doubtful != 0) number = {number->value, 0, doubtful};
  return number;
}

}  // namespace

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, failure] = fast_float::from_chars(text.data(), end, value);
  if (stop != end || failure == std::errc::invalid_argument) return std::nullopt;
  return value;
}

std::optional<LocalNumber> local_number(std::string_view text) {
  const bool negative = take(text, '-') || take(text, "\u2212");
  if (!negative) take(text, '+');
  std::optional<LocalNumber> number = unsigned_number(text);
  if (number && negative) number->value = -number->value;
  return number;
}

std::string_view without_zero_fraction(std::string_view text) {
  std::string_view rest = text;
  const std::string_view whole = take_digits(rest);
  const bool has_point = !whole.empty() && (take(rest, '.') || take(rest, ','));
  return has_point && rest.find_first_not_of('0') == kNotFound ? whole : text;
}

double as_thousands(double value) { return std::round(value * 1000); }

bool take_group_mark(std::string_view& text) {
  for (const std::string_view mark : {" ", "'", "\u00a0", "\u202f", "\u2009", "\u2019", "\xa0"}) {
    if (take(text, mark)) return true;
  }
  return false;
}

}  // namespace telltale::formats
