#include "formats/perf_stat/json_line.h"

#include "formats/counts/printed_count.h"
#include "formats/input/scan.h"

namespace telltale::formats {
namespace {

std::string_view take_string(std::string_view& text, bool is_thread) {
  size_t close = text.find('"');
  // A thread's name may hold quotes, but only its end follows a dash and digits.
  while (is_thread && close != kNotFound) {
    const size_t dash = text.substr(0, close).find_last_not_of("0123456789");
    if (dash != kNotFound && dash + 1 < close && text[dash] == '-') break;
    close = text.find('"', close + 1);
  }
  const std::string_view content = take_bytes(text, close);
  take(text, '"');
  return content;
}

std::string_view take_bare_value(std::string_view& text) {
  return take_while(text, [](char c) { return c != '"' && c != '}'; });
}

double number_of(std::string_view text) { return take_decimal(text).value_or(kMissing); }

}  // namespace

bool JsonLines::parse(std::string_view line, Count& count) {
  if (!take(line, '{')) return false;
  count = {};
  Figures& figures = count.figures;
  bool has_value = false;
  for (take_field(line, '"'); !line.empty(); take_field(line, '"')) {
    const std::string_view key = take_field(line, '"');
    take_blanks(line);
    if (!take(line, ':')) return false;
    take_blanks(line);
    std::string_view value =
        take(line, '"') ? take_string(line, key == "thread") : take_bare_value(line);

    if (key == "counter-value") {
      figures.value = number_of(value);
      has_value = !is_missing(figures.value) || take_absence(value, figures);
    } else if (key == "event") {
      count.event = value;
    } else if (key == "unit") {
      count.unit = value;
    } else if (key == "event-runtime") {
      figures.running_ns = number_of(value);
    } else if (key == "pcnt-running") {
      figures.running_percent = take_decimal(value).value_or(100);
    } else if (key == "interval") {
      count.time_s = number_of(value);
    } else if (key == "variance") {
      figures.spread_percent = number_of(value);
    } else if (key == "cgroup") {
      count.cgroup = value;
    } else if (key == "cpu") {
      count.place = cpu_.assign("CPU").append(take_digits(value));
    } else if (is_one_of(key, {"core", "cache", "cluster", "die", "socket", "node", "thread"})) {
      count.place = value;
    }
  }
  return has_value && !count.event.empty();
}

}  // namespace telltale::formats
