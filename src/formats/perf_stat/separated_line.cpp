#include "formats/perf_stat/separated_line.h"

namespace telltale::formats {

/// If the line starts with a time, makes it that of a new interval.
bool SeparatedLines::learn_time(std::string_view line) {
  std::string_view rest = line;
  take_blanks(rest);
  uint64_t digits = 0;
  const size_t whole_digits = take_digits_into(rest, digits);
  if (whole_digits == 0 || whole_digits > 10 || !take(rest, '.')) return false;
  const size_t decimals = take_digits_into(rest, digits);
  if (decimals >= std::size(kPowersOfTen) || !take_separator(rest, separator_)) return false;
  time_s_ = static_cast<double>(digits) / static_cast<double>(kPowersOfTen[decimals]);
  time_text_ = line.substr(0, line.size() - rest.size());
  next_pattern_ = 0;
  return true;
}

void SeparatedLines::learn_pattern(std::string_view after_time, FieldStarts starts,
                                   const Count& count) {
  if (starts.running == nullptr || !is_missing(count.figures.spread_percent)) return;
  if (next_pattern_ == patterns_.size()) patterns_.emplace_back();
  Pattern& pattern = patterns_[next_pattern_++];
  pattern.before_value.assign(after_time.data(), starts.value);
  pattern.after_value.assign(count.unit.data() - separator_.size(), starts.running);
  pattern.place = count.place;
  pattern.unit = count.unit;
  pattern.event = count.event;
  pattern.cgroup = count.cgroup;
}

inline bool SeparatedLines::parse_as_expected(std::string_view line, Count& count) {
  if (!starts_alike(line, time_text_) && !learn_time(line)) return false;
  if (next_pattern_ >= patterns_.size()) return false;
  const Pattern& pattern = patterns_[next_pattern_];
  line.remove_prefix(time_text_.size());
  if (!starts_alike(line, pattern.before_value)) return false;
  line.remove_prefix(pattern.before_value.size());
  count.figures = {};
  if (!take_separated_number(line, count.figures.value)) return false;
  if (!starts_alike(line, pattern.after_value)) return false;
  line.remove_prefix(pattern.after_value.size());
  if (!parse_running(line, separator_, count.figures)) return false;
  count.time_s = time_s_;
  count.place = pattern.place;
  count.unit = pattern.unit;
  count.event = pattern.event;
  count.cgroup = pattern.cgroup;
  ++next_pattern_;
  return true;
}

bool SeparatedLines::parse_afresh(std::string_view line, Count& count) {
  if ((!time_text_.empty() && line.starts_with(time_text_)) || learn_time(line)) {
    const std::string_view rest = line.substr(time_text_.size());
    if (const std::optional<FieldStarts> starts = parse_separated_fields(rest, separator_, count)) {
      count.time_s = time_s_;
      learn_pattern(rest, *starts, count);
      return true;
    }
  }
  // What looked like a time may be a value.
  count.time_s = kMissing;
  take_blanks(line);
  if (std::string_view rest = line; take(rest, "summary") && take(rest, separator_)) line = rest;
  return parse_separated_fields(line, separator_, count).has_value();
}

/// The separator is among what stands between two digits, as it does before the percentage.
bool SeparatedLines::find_separator(std::string_view line, Count& count) {
  constexpr size_t kLongestSeparator = 8;
  constexpr size_t kMostCandidates = 16;
  std::string_view rest = line;
  std::string_view candidate = ",";
  for (size_t tried = 0; tried < kMostCandidates && !rest.empty();) {
    if (candidate.size() <= kLongestSeparator && !candidate.empty() && candidate != ".") {
      SeparatedLines trial;
      trial.separator_ = candidate;
      if (trial.parse_afresh(line, count)) {
        *this = std::move(trial);
        return true;
      }
      ++tried;
    }
    take_digits(rest);
    candidate = take_while(rest, [](char c) { return !is_digit(c); });
  }
  return false;
}

bool SeparatedLines::parse(std::string_view line, Count& count) {
  // A line of a program's own output may have set the separator, so a few must confirm it.
  constexpr size_t kConfirmingLines = 16;
  if ((!patterns_.empty() && parse_as_expected(line, count)) ||
      (!separator_.empty() && parse_afresh(line, count))) {
    ++parsed_lines_;
    return true;
  }
  return parsed_lines_ < kConfirmingLines && find_separator(line, count);
}

}  // namespace telltale::formats
