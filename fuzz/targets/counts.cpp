#include "formats/perf_data/perf_data.h"
#include "harness.h"

void telltale::fuzz::try_input(std::string_view bytes) {
  if (formats::is_perf_data(bytes)) {
    // Only the header, since perf itself reads the rest.
    formats::Input input = formats::Input::of_text(bytes, "input");
    const formats::PerfDataHeader header = formats::read_perf_data_header(input);
    require(header.is_stream || header.data_end > 0, "a finished perf.data has data");
  } else {
    read_as({"perf-stat", "simpleperf"}, bytes);
  }
}
