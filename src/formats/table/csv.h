#pragma once

#include "formats/format.h"

// Tables of separated values: CSV, TSV and their regional forms.
namespace telltale::formats {

bool is_csv(std::string_view head);
std::vector<Recording> read_csv(const ReadJob& job);

}  // namespace telltale::formats
