#pragma once

#include "formats/format.h"

// Telltale's own recordings, as `LiveWriter` writes them.
namespace telltale::formats {

bool is_live_log(std::string_view head);
std::vector<Recording> read_live_log(const ReadJob& job);

}  // namespace telltale::formats
