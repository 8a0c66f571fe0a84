#include "formats/perf_stat/separated_fields.h"

#include "formats/counts/printed_count.h"
#include "formats/perf_stat/places.h"
#include "recording/event_names.h"

namespace telltale::formats {
namespace {

/// Each `parse_` reads from the field that it names to the end of the line.
class FieldParser {
 public:
  FieldParser(std::string_view separator, Count& count) : separator_(separator), count_(count) {}

  bool parse_place(std::string_view text) {
    count_.place = {};
    if (parse_value(text)) return true;
    std::string_view rest = text;
    count_.place = take_cpus(rest);
    if (!count_.place.empty() && take(rest, separator_)) {
      std::string_view after_size = rest;
      if (is_group_of_cpus(count_.place) && !take_digits(after_size).empty() &&
          take(after_size, separator_) && parse_value(after_size)) {
        return true;
      }
      if (parse_value(rest)) return true;
    }
    return parse_after_thread(text, [&](std::string_view thread, std::string_view after) {
      count_.place = thread;
      return take(after, separator_) && parse_value(after);
    });
  }

  FieldStarts starts() const { return starts_; }

 private:
  /// Up to the next separator, which stays.
  std::string_view take_text(std::string_view& text) const {
    return take_bytes(text, text.find(separator_));
  }

  bool parse_value(std::string_view text) {
    Figures& figures = count_.figures = {};
    starts_ = {text.data()};
    if (!take_absence(text, figures) && !take_separated_number(text, figures.value)) return false;
    if (!take(text, separator_)) return false;
    count_.unit = take_text(text);
    if (!count_.unit.empty() && is_digit(count_.unit[0])) return false;
    return take(text, separator_) && parse_event(text);
  }

  bool parse_event(std::string_view text) {
    const std::string_view start = text;
    const std::string_view first = take_text(text);
    if (std::ranges::none_of(first, is_letter)) return false;
    // Commas part the terms between slashes, and colons come before modifiers.
    if (separator_ == "," && std::ranges::count(first, '/') == 1 && !first.starts_with("mem:") &&
        contains(text, "/")) {
      take_field(text, '/');
      take_text(text);
    }
    while (separator_ == ":" && text.size() > 1 && is_letter(text[1]) && take(text, ':')) {
      take_text(text);
    }
    count_.event = start.substr(0, start.size() - text.size());
    count_.cgroup = {};
    return parse_extras(text);
  }

  /// `[CGROUP] [SPREAD%]`, each after a separator.
  bool parse_extras(std::string_view text) {
    for (int extras = 0; take(text, separator_); ++extras) {
      if (parse_running(text, separator_, count_.figures)) {
        starts_.running = text.data();
        return true;
      }
      std::string_view rest = text;
      if (double spread = 0; extras < 2 && take_separated_number(rest, spread) && take(rest, '%')) {
        count_.figures.spread_percent = spread;
        text = rest;
      } else if (extras == 0) {
        count_.cgroup = take_text(text);
        // The fields have slipped by one, as when a count is no number and the time is taken for
        // it.
        if (is_known_event(count_.cgroup) && (count_.event == "msec" || count_.event == "ns"))
          return false;
      } else {
        return false;
      }
    }
    // Before perf 4.1 the line ended here, so that only its event marks it.
    return text.empty() && !is_blank(separator_[0]) && count_.cgroup.empty() &&
           is_known_event(count_.event);
  }

  std::string_view separator_;
  Count& count_;
  FieldStarts starts_;
};

}  // namespace

std::optional<FieldStarts> parse_separated_fields(std::string_view text, std::string_view separator,
                                                  Count& count) {
  FieldParser parser(separator, count);
  if (!parser.parse_place(text)) return std::nullopt;
  return parser.starts();
}

}  // namespace telltale::formats
