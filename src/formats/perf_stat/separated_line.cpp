#include "formats/perf_stat/separated_line.h"

#include "formats/counts/printed_count.h"
#include "formats/input/numbers.h"
#include "formats/perf_stat/places.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

constexpr size_t kLongestSeparator = 8;
constexpr size_t kMostCandidates = 16;
constexpr double kPowersOfTen[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

}  // namespace

inline bool SeparatedLines::take_separator(std::string_view& text) const {
  return separator_.size() == 1 ? take(text, separator_[0]) : take(text, separator_);
}

/// Up to the next separator, which stays.
inline std::string_view SeparatedLines::take_text(std::string_view& text) const {
  if (separator_.size() > 1) return take_bytes(text, text.find(separator_));
  return take_while(text, [separator = separator_[0]](char c) { return c != separator; });
}

inline bool SeparatedLines::take_number(std::string_view& text, double& number) const {
  const std::string_view start = text;
  uint64_t digits = 0;
  const size_t whole_digits = take_digits_into(text, digits);
  if (whole_digits == 0) return false;
  size_t decimals = 0;
  // A comma before a digit is a decimal mark even between commas: no unit starts with a digit.
  if (text.size() > 1 && (text[0] == '.' || text[0] == ',') && is_digit(text[1])) {
    text.remove_prefix(1);
    decimals = take_digits_into(text, digits);
    if (decimals >= std::size(kPowersOfTen)) return false;
  }
  if (whole_digits + decimals > 18) {
    text = start;
    number = take_decimal(text).value_or(kMissing);
    return !is_missing(number);
  }
  number = static_cast<double>(static_cast<int64_t>(digits));
  if (decimals > 0) number /= kPowersOfTen[decimals];
  return true;
}

/// Whether `text` is "SEPARATOR RUNNING_NS SEPARATOR PERCENT", and then ends or goes on.
inline bool SeparatedLines::parse_running(std::string_view text, Figures& figures) const {
  uint64_t running_ns = 0;
  uint64_t hundredths = 0;
  if (!take_separator(text) || take_digits_into(text, running_ns) == 0 || !take_separator(text) ||
      take_digits_into(text, hundredths) == 0 || !(take(text, '.') || take(text, ',')) ||
      take_digits_into(text, hundredths) != 2 || !(text.empty() || take_separator(text))) {
    return false;
  }
  figures.running_ns = static_cast<double>(running_ns);
  figures.running_percent = static_cast<double>(hundredths) / 100;
  return true;
}

/// From EVENT on.
inline bool SeparatedLines::parse_event(std::string_view text, Count& count) const {
  const std::string_view start = text;
  const auto taken = [&] { return start.substr(0, start.size() - text.size()); };
  count.event = take_text(text);
  count.cgroup = {};
  if (count.event.empty() || !(is_letter(count.event[0]) || count.event.size() > 3)) return false;
  if (parse_running(text, count.figures)) return true;

  // Commas part the terms between slashes, and colons come before modifiers.
  if (std::ranges::count(count.event, '/') == 1 && contains(text, "/") && separator_ == ",") {
    take_field(text, '/');
    take_text(text);
  }
  while (separator_ == ":" && text.size() > 1 && is_letter(text[1]) && take(text, ':')) {
    take_text(text);
  }
  count.event = taken();
  for (int extra_fields = 0; !parse_running(text, count.figures); ++extra_fields) {
    // Before perf 4.1, nothing came after these fields, so only the event marks such a line.
    if (text.empty())
      return !is_blank(separator_[0]) && count.cgroup.empty() && is_known_event(count.event);
    if (extra_fields == 2 || !take_separator(text)) return false;
    std::string_view rest = text;
    if (double spread = 0; take_number(rest, spread) && take(rest, '%')) {
      count.figures.spread_percent = spread;
      text = rest;
    } else if (extra_fields == 0) {
      count.cgroup = take_text(text);
    } else {
      return false;
    }
  }
  return true;
}

/// From VALUE on.
inline bool SeparatedLines::parse_figures(std::string_view text, Count& count) {
  count.figures = {};
  if (!take_number(text, count.figures.value) && !take_absence(text, count.figures)) return false;
  if (!take_separator(text)) return false;
  count.unit = take_text(text);
  if (!count.unit.empty() && is_digit(count.unit[0])) return false;
  return take_separator(text) && parse_event(text, count);
}

/// From PLACE on.
inline bool SeparatedLines::parse_place(std::string_view text, Count& count) {
  count.place = {};
  if (parse_figures(text, count)) return true;
  std::string_view rest = text;
  count.place = take_cpus(rest);
  if (!count.place.empty() && take_separator(rest)) {
    std::string_view after_size = rest;
    if (is_group_of_cpus(count.place) && !take_digits(after_size).empty() &&
        take_separator(after_size) && parse_figures(after_size, count)) {
      return true;
    }
    if (parse_figures(rest, count)) return true;
  }
  return parse_after_thread(text, [&](std::string_view thread, std::string_view after) {
    count.place = thread;
    return take_separator(after) && parse_figures(after, count);
  });
}

bool SeparatedLines::parse_line(std::string_view line, Count& count) {
  std::string_view rest = line;
  if (time_text_.empty() || !take(rest, time_text_)) {
    take_blanks(rest);
    const std::string_view time = take_while(rest, [](char c) { return is_digit(c) || c == '.'; });
    const std::optional<double> time_s = contains(time, ".") ? plain_number(time) : std::nullopt;
    const bool has_time = time_s && take_separator(rest);
    time_text_ = line.substr(0, has_time ? line.size() - rest.size() : 0);
    time_s_ = time_s.value_or(0);
  }
  count.time_s = time_s_;
  if (!time_text_.empty() && parse_place(rest, count)) return true;

  count.time_s = kMissing;
  take_blanks(line);
  if (rest = line; take(rest, "summary") && take_separator(rest)) line = rest;
  return parse_place(line, count);
}

/// The separator is among what stands between two digits, as it does before PERCENT.
bool SeparatedLines::find_separator(std::string_view line, Count& count) {
  std::string_view rest = line;
  std::string_view candidate = ",";
  const std::string earlier = separator_;
  for (size_t tried = 0; tried < kMostCandidates && !rest.empty();) {
    if (candidate.size() <= kLongestSeparator && !candidate.empty() && candidate != ".") {
      separator_ = candidate;
      time_text_.clear();
      if (parse_line(line, count)) return true;
      ++tried;
    }
    take_digits(rest);
    candidate = take_while(rest, [](char c) { return !is_digit(c); });
  }
  separator_ = earlier;
  time_text_.clear();
  return false;
}

bool SeparatedLines::parse(std::string_view line, Count& count) {
  // A line of a program's own output may have set the separator, so a few must confirm it.
  constexpr size_t kConfirmingLines = 16;
  if (!separator_.empty() && parse_line(line, count)) {
    ++parsed_lines_;
    return true;
  }
  return parsed_lines_ < kConfirmingLines && find_separator(line, count);
}

}  // namespace telltale::formats
