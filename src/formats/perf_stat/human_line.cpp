#include "formats/perf_stat/human_line.h"

#include <utility>

#include "base/text.h"
#include "formats/counts/printed_count.h"
#include "formats/perf_stat/places.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

/// Takes an interval's time, which has a point and nine decimals in every locale.
double take_time_s(std::string_view& text) {
  std::string_view rest = text;
  std::string_view word = take_word(rest);
  if (word.size() < 11 || word[word.size() - 10] != '.') return kMissing;
  const std::optional<double> time_s = take_decimal(word);
  if (!time_s || !word.empty()) return kMissing;
  text = rest;
  return *time_s;
}

/// Takes the next word, unless the remarks begin there.
std::string_view take_name(std::string_view& text) {
  take_blanks(text);
  const bool is_percentage =
      (text.starts_with('(') || text.starts_with('[')) && text.size() > 1 && !is_letter(text[1]);
  return text.starts_with('#') || is_percentage ? std::string_view() : take_word(text);
}

/// From VALUE on.
bool parse_figures(std::string_view text, Count& count) {
  count.figures = {};
  count.unit = count.cgroup = {};
  take_blanks(text);
  if (const std::optional<double> value = take_printed_count(text)) {
    count.figures.value = *value;
  } else if (!take_absence(text, count.figures)) {
    return false;
  }
  const size_t gap = take_blanks(text);
  if (gap == 0) return false;

  count.event = take_name(text);
  std::string_view next = take_name(text);
  // One space leads to the unit; more lead past its empty column.
  if (!next.empty() && next[0] != '(' && next[0] != '[' && (gap == 1 || count.event == "msec") &&
      !is_known_event(count.event)) {
    count.unit = std::exchange(count.event, next);
    next = take_name(text);
  }
  if (next == "(msec)") {
    count.unit = "msec";
    next = take_name(text);
  } else if (next.starts_with('[')) {  // The PMU of a count that was not merged.
    count.event = {count.event.data(), next.data() + next.size()};
    next = take_name(text);
  }
  count.cgroup = next;
  if (!take_name(text).empty() || std::ranges::none_of(count.event, is_letter)) return false;
  read_percentages(text, count.figures);
  return true;
}

/// From PLACE on.
bool parse_place(std::string_view text, Count& count) {
  take_blanks(text);
  std::string_view rest = text;
  count.place = take_cpus(rest);
  if (!count.place.empty() && take_blanks(rest) > 0) {
    std::string_view after_size = rest;
    if (is_group_of_cpus(count.place) && all_digits(take_word(after_size)) &&
        parse_figures(after_size, count)) {
      return true;
    }
    if (parse_figures(rest, count)) return true;
  }
  const auto parse_thread = [&](std::string_view thread, std::string_view after) {
    count.place = thread;
    return take_blanks(after) > 0 && parse_figures(after, count);
  };
  if (parse_after_thread(text, parse_thread)) return true;
  count.place = {};
  return parse_figures(text, count);
}

}  // namespace

bool parse_human_line(std::string_view line, bool in_block, Count& count) {
  std::string_view rest = line;
  count.time_s = take_time_s(rest);
  if (!parse_place(rest, count)) return false;
  const bool is_in_columns = contains(rest, "   ");
  const auto names_an_event = [&] {
    return is_known_event(count.event) ||
           count.event.find_first_of("/._:") < count.event.size() - 1;
  };
  if (in_block || !is_missing(count.time_s)) return is_in_columns || names_an_event();
  return is_in_columns && is_known_event(count.event);
}

bool is_metric_line(std::string_view line) {
  const size_t hash = line.find("  # ");
  return hash != kNotFound && hash > 0 && line.substr(0, hash).ends_with("        ");
}

std::optional<Scope> parse_heading(std::string_view line) {
  constexpr std::string_view kHeading = "Performance counter stats for ";
  const size_t start = line.find(kHeading);
  if (start == kNotFound) return std::nullopt;
  const std::string_view target = line.substr(start + kHeading.size());
  return target.starts_with("'system wide'") || target.starts_with("'CPU(s) ") ? Scope::kSystem
                                                                               : Scope::kTask;
}

std::optional<double> parse_elapsed_s(std::string_view line) {
  take_blanks(line);
  return contains(line, " seconds time elapsed") ? take_decimal(line) : std::nullopt;
}

bool is_cpu_time_line(std::string_view line) {
  line = trim(line);
  return take_decimal(line) && is_one_of(line, {" seconds user", " seconds sys"});
}

}  // namespace telltale::formats
