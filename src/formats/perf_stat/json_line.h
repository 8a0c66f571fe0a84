#pragma once

#include <string>
#include <string_view>

#include "formats/counts/count.h"

namespace telltale::formats {

/// Parses the lines of `perf stat -j`. A JSON library cannot: perf writes the locale's decimal
/// commas, escapes nothing in threads' names, and in some versions drops commas and braces.
class JsonLines {
 public:
  /// The count's place lasts until the next call.
  bool parse(std::string_view line, Count& count);

 private:
  std::string cpu_;
};

}  // namespace telltale::formats
