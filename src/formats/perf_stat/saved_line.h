#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/counts/count.h"

namespace telltale::formats {

/// Parses the lines of `perf stat -x` after a spreadsheet has saved them: padded, quoted, and with
/// numbers in its own style, so that `100.00` is `100` and `0.100000000` may be `0,1`.
/// A line whose count has lost digits, as in `1.2E+05`, is not taken.
class SavedLines {
 public:
  /// The count's texts last as long as the line.
  bool parse(std::string_view line, Count& count);
  /// Whether the latest count's time has too few decimals to tell close intervals apart.
  bool has_coarse_time() const { return has_coarse_time_; }

 private:
  void split(std::string_view line, char separator);
  bool parse_around(size_t event, Count& count);
  bool parse_lead(size_t end, Count& count);
  bool parse_tail(size_t at, Count& count) const;

  std::vector<std::string_view> cells_;  ///< Without the blank ones at the end.
  bool has_coarse_time_ = false;
};

}  // namespace telltale::formats
