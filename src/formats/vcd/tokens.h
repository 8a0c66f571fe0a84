#pragma once

#include <string_view>

#include "formats/input/input.h"
#include "formats/input/scan.h"

namespace telltale::formats {

/// The words of a VCD, to which line ends mean no more than blanks.
class VcdTokens {
 public:
  explicit VcdTokens(Input& input) : input_(input) {}

  /// Empty at the end. Lasts until a call that needs a new line.
  std::string_view next() {
    while (at_line_end()) {
      if (!input_.next_line(line_)) return {};
      ends_open_ = input_.line_is_open();
    }
    // A blank or a control character is below '!', and so borrows from its top bit.
    constexpr uint64_t kEachByte = 0x0101010101010101;
    for (size_t length = 0;; length += 8) {
      const uint64_t bytes = first_eight({line_.data() + length, line_.size() - length});
      const uint64_t ends = (bytes - kEachByte * '!') & ~bytes & kEachByte * 0x80;
      if (ends != 0) return take_bytes(line_, length + std::countr_zero(ends) / 8);
    }
  }

  bool at_line_end() {
    take_while(line_, [](char c) { return static_cast<unsigned char>(c) <= ' '; });
    return line_.empty();
  }

  /// Whether the latest line, even if there are no more, lacks its end.
  bool ends_open() const { return ends_open_; }

  /// Passes over the rest of a command. False if the file ends first.
  bool skip_command() {
    for (std::string_view token = next(); !token.empty(); token = next()) {
      if (token.ends_with("$end")) return true;
    }
    return false;
  }

 private:
  Input& input_;
  std::string_view line_;
  bool ends_open_ = false;
};

}  // namespace telltale::formats
