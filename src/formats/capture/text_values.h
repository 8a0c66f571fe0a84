#pragma once

#include <optional>
#include <string_view>

#include "formats/input/input.h"

namespace telltale::formats {

/// Reads a signal's lines of text. Its first lines show how it writes numbers.
class TextValues {
 public:
  /// Throws if those lines could be read in two ways.
  explicit TextValues(Input& input);

  /// Missing where the instrument or a spreadsheet had no value. Nothing at the end.
  std::optional<double> next();
  /// Whether it starts with enough numbers in a row to be taken for a signal.
  bool is_evident() const { return is_evident_; }

 private:
  void survey();

  Input& input_;
  char decimal_mark_ = 0;  ///< Zero if the first lines prove none.
  bool is_evident_ = false;
  bool has_begun_ = false;
};

}  // namespace telltale::formats
