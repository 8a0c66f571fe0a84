#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/input/input.h"
#include "formats/input/notes.h"
#include "formats/read.h"

namespace telltale::formats {

/// What a reader works with.
struct ReadJob {
  Input& input;
  const ReadOptions& options;
  Notes& notes;
  bool is_member = false;  ///< A manifest or folder lists the file.
};

/// One line of the table in read.cpp.
struct Format {
  std::string_view name;
  /// Judges by the first decoded bytes of a file, which may stop in the middle of a line.
  bool (*recognises)(std::string_view head);
  /// Returns at least one run, or throws.
  std::vector<Recording> (*read)(const ReadJob& job);
};

/// By the options, else by the first bytes, which are then at hand. Null for text that no format
/// claims.
const Format* choose_format(Input& input, const ReadOptions& options);

/// Reads a file that a manifest or folder lists. It may be neither of these itself.
Reading read_member(const std::string& path, const ReadOptions& options);

}  // namespace telltale::formats
