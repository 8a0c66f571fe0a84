#pragma once

#include "formats/format.h"

// The text of `perf stat` in its three layouts: for people, separated (-x) and JSON (-j).
namespace telltale::formats {

bool is_perf_stat(std::string_view head);
std::vector<Recording> read_perf_stat(const ReadJob& job);

/// Like `read_perf_stat`, but text without counts gives no runs, and no error.
std::vector<Recording> find_perf_stat(const ReadJob& job);

}  // namespace telltale::formats
