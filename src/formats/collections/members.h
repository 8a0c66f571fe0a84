#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "formats/format.h"
#include "recording/pairing.h"

namespace telltale::formats {

/// One file of a manifest or folder.
struct Member {
  std::string path;
  std::string run;
  std::vector<std::pair<std::string, std::string>> tags;
  std::string listed_at;  ///< "list.csv:3", if a manifest lists it.

  std::string trace_path;  ///< The trace that goes with it, or empty.
  std::optional<Join> join;
  std::optional<double> trace_offset_s;
};

/// Reads the files side by side, and returns their runs in the members' order.
std::vector<Recording> read_members(const std::vector<Member>& members, ReadOptions options,
                                    Notes& notes);

}  // namespace telltale::formats
