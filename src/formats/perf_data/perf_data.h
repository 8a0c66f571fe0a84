#pragma once

#include "formats/format.h"

// perf's binary files, which the installed perf turns into text.
namespace telltale::formats {

bool is_perf_data(std::string_view head);
std::vector<Recording> read_perf_data(const ReadJob& job);

}  // namespace telltale::formats
