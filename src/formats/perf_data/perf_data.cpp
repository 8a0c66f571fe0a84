#include "formats/perf_data/perf_data.h"

namespace telltale::formats {

bool is_perf_data(std::string_view /*head*/) { return false; }
std::vector<Recording> read_perf_data(const ReadJob& job) {
  throw job.input.error("not readable yet");
}

}  // namespace telltale::formats
