#include "formats/perf_stat/perf_stat.h"

namespace telltale::formats {

bool is_perf_stat(std::string_view /*head*/) { return false; }
std::vector<Recording> read_perf_stat(const ReadJob& job) {
  throw job.input.error("not readable yet");
}
std::vector<Recording> find_perf_stat(const ReadJob& /*job*/) { return {}; }

}  // namespace telltale::formats
