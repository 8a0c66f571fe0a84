#pragma once

#include "formats/format.h"

// Captures of Vivado's Integrated Logic Analyzer: its CSV, or the .ila archive that holds one.
namespace telltale::formats {

bool is_ila(std::string_view head);
std::vector<Recording> read_ila(const ReadJob& job);

}  // namespace telltale::formats
