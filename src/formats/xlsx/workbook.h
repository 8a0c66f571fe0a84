#pragma once

#include <string>
#include <vector>

#include "formats/input/input.h"

namespace telltale::formats {

struct Sheet {
  std::string name;
  bool is_hidden = false;
  /// As CSV with a line for each row, so that every reader of tables takes it, and a message's
  /// line is the row's number.
  std::string text;
};

/// The worksheets of an Office Open XML workbook (ECMA-376), with the values last computed.
/// Hidden sheets, and all but the `only` one if that is not empty, come without their text.
std::vector<Sheet> read_sheets(Input& input, const std::string& only);

}  // namespace telltale::formats
