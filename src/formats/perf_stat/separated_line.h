#pragma once

#include <string>
#include <string_view>

#include "formats/counts/count.h"

namespace telltale::formats {

/// Parses the lines of `perf stat -x SEPARATOR`, which have no header and no quoting:
///
///     [TIME] [PLACE [CPUS]] VALUE UNIT EVENT [CGROUP] [SPREAD%] RUNNING_NS PERCENT [METRIC...]
///
/// Threads, events and decimal commas may all hold the separator, so fields go by their shape.
class SeparatedLines {
 public:
  /// The first lines that parse settle the separator.
  bool parse(std::string_view line, Count& count);

 private:
  bool find_separator(std::string_view line, Count& count);
  bool parse_line(std::string_view line, Count& count);
  bool parse_place(std::string_view text, Count& count);
  bool parse_figures(std::string_view text, Count& count);
  bool parse_event(std::string_view text, Count& count) const;
  bool parse_running(std::string_view text, Figures& figures) const;
  bool take_number(std::string_view& text, double& number) const;
  bool take_separator(std::string_view& text) const;
  std::string_view take_text(std::string_view& text) const;

  std::string separator_;
  size_t parsed_lines_ = 0;
  std::string time_text_;  ///< The latest time field, which the next line most likely repeats.
  double time_s_ = 0;
};

}  // namespace telltale::formats
