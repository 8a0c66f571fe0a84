#include "formats/simpleperf/simpleperf.h"

namespace telltale::formats {

bool is_simpleperf(std::string_view /*head*/) { return false; }
std::vector<Recording> read_simpleperf(const ReadJob& job) {
  throw job.input.error("not readable yet");
}

}  // namespace telltale::formats
