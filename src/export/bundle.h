#pragma once

#include <optional>
#include <string>
#include <vector>

#include "integer/machine.h"

namespace telltale::exporting {

struct File {
  std::string name;
  std::string bytes;
};

/// An input to test an export with, and what the reference makes of it.
struct Vector {
  std::vector<int64_t> values;
  bool is_last = false;
  std::optional<integer::Result> expected;  ///< Empty where an input gives no answer.

  bool ends_window() const { return expected && expected->verdict != integer::Answer::kWaiting; }
};

/// What an export writes.
struct Bundle {
  std::vector<File> files;
  size_t vectors = 0;  ///< How many inputs its test plays.
  size_t real_vectors = 0;
  std::vector<Vector> played;  ///< Those inputs, if the export is in integers.
};

}  // namespace telltale::exporting
