#pragma once

#include "formats/format.h"

// Value change dumps (IEEE 1364, section 18), as simulators and logic analysers write them.
namespace telltale::formats {

bool is_vcd(std::string_view head);
std::vector<Recording> read_vcd(const ReadJob& job);

}  // namespace telltale::formats
