// Times the reading of one file, and weighs the result against the memory that reading took.

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <set>

#include "formats/read.h"
#include "harness.h"

namespace telltale::bench {
namespace {

template <typename Item>
size_t bytes_of(const std::vector<Item>& items) {
  return items.size() * sizeof(Item);
}

size_t column_bytes(const Reading& reading) {
  std::set<const Columns*> distinct;
  for (const Recording& run : reading.runs) distinct.insert(&run.columns());
  size_t bytes = 0;
  for (const Columns* columns : distinct) {
    const SampleLog& log = columns->log;
    bytes += bytes_of(columns->end_s) + bytes_of(log.samples) + bytes_of(log.frames) +
             bytes_of(log.sites);
    for (const Channel& channel : columns->channels) bytes += bytes_of(channel.values);
    for (const TextColumn& text : columns->text)
      bytes += bytes_of(text.codes) + bytes_of(text.values);
  }
  return bytes;
}

/// Not from `getrusage`, whose peak starts at that of the parent process.
size_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  size_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

void measure(const std::string& path) {
  constexpr int kRepeats = 5;
  double best_s = std::numeric_limits<double>::infinity();
  size_t columns = 0;
  size_t peak = 0;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    Reading reading;
    best_s = std::min(best_s, cpu_seconds([&] { reading = read_recordings(path); }));
    if (repeat > 0) continue;  // Later peaks include what the allocator kept from earlier reads.
    peak = peak_bytes();
    columns = column_bytes(reading);
  }
  fmt::print("{{\"seconds\": {}, \"column_bytes\": {}, \"peak_bytes\": {}}}\n", best_s, columns,
             peak);
}

}  // namespace
}  // namespace telltale::bench

int main(int argc, char** argv) {
  return telltale::bench::run_on_path(argc, argv, telltale::bench::measure);
}
