#pragma once

#include "formats/format.h"

// The text of Android's `simpleperf stat`.
namespace telltale::formats {

bool is_simpleperf(std::string_view head);
std::vector<Recording> read_simpleperf(const ReadJob& job);

}  // namespace telltale::formats
