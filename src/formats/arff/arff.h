#pragma once

#include "formats/format.h"

// Weka's tables, with dense or sparse rows.
namespace telltale::formats {

bool is_arff(std::string_view head);
std::vector<Recording> read_arff(const ReadJob& job);

}  // namespace telltale::formats
