#pragma once

#include "formats/format.h"

// Tables with a row for each cycle and a column of hexadecimal values for each register.
namespace telltale::formats {

bool is_trace_table(std::string_view head);
std::vector<Recording> read_trace_table(const ReadJob& job);

}  // namespace telltale::formats
