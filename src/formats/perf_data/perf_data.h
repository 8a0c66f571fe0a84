#pragma once

#include "formats/format.h"

// perf's binary files, which the installed perf turns into text.
namespace telltale::formats {

/// What matters here of `struct perf_file_header` in perf's tools/perf/util/header.h.
struct PerfDataHeader {
  bool is_stream = false;  ///< Written to a pipe, and so without the fields below.
  uint64_t data_end = 0;
  bool has_counts = false;  ///< From `perf stat record`.
};

/// Leaves the bytes unread. Throws if the header is cut short, or perf never finished it.
PerfDataHeader read_perf_data_header(Input& input);

bool is_perf_data(std::string_view head);
std::vector<Recording> read_perf_data(const ReadJob& job);

}  // namespace telltale::formats
