#pragma once

#include "formats/format.h"

// The text of `perf script`: a line for each sample, perhaps followed by its call chain.
// Branches and registers make it a trace as well.
namespace telltale::formats {

bool is_perf_script(std::string_view head);
std::vector<Recording> read_perf_script(const ReadJob& job);

}  // namespace telltale::formats
