#pragma once

#include "formats/format.h"

// Workbooks. A sheet may hold whatever a CSV file may: a table, a manifest or a trace.
namespace telltale::formats {

std::vector<Recording> read_xlsx(const ReadJob& job);

}  // namespace telltale::formats
