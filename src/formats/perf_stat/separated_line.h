#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/counts/count.h"
#include "formats/perf_stat/separated_fields.h"

namespace telltale::formats {

/// Parses the lines of `perf stat -x SEPARATOR`, whatever the separator.
class SeparatedLines {
 public:
  /// The count's texts last as long as the line, and until the next call.
  bool parse(std::string_view line, Count& count);

 private:
  /// All of a line but its time and figures. Each interval repeats the lines of the one before,
  /// and to check a line against its pattern is much faster than to find its fields.
  struct Pattern {
    std::string before_value;
    std::string after_value;  ///< Up to the running time.
    std::string place;
    std::string unit;
    std::string event;
    std::string cgroup;
  };

  bool parse_as_expected(std::string_view line, Count& count);
  bool parse_afresh(std::string_view line, Count& count);
  bool find_separator(std::string_view line, Count& count);
  bool learn_time(std::string_view line);
  void learn_pattern(std::string_view after_time, FieldStarts starts, const Count& count);

  std::string separator_;
  size_t parsed_lines_ = 0;
  std::string time_text_;  ///< The latest time field, with its padding and separator.
  double time_s_ = 0;
  std::vector<Pattern> patterns_;  ///< Of the lines of an interval, in order.
  size_t next_pattern_ = 0;
};

}  // namespace telltale::formats
