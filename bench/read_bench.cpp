// Times the reading of one file, and weighs the result against the memory that reading took.

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <set>

#include "base/error.h"
#include "formats/read.h"

namespace telltale {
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

size_t peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

void measure(const std::string& path) {
  constexpr int kRepeats = 5;
  using Clock = std::chrono::steady_clock;
  double best_s = std::numeric_limits<double>::infinity();
  size_t columns = 0;
  size_t peak = 0;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    const Clock::time_point start = Clock::now();
    const Reading reading = read_recordings(path);
    best_s = std::min(best_s, std::chrono::duration<double>(Clock::now() - start).count());
    if (repeat > 0) continue;  // Later peaks include what the allocator kept from earlier reads.
    peak = peak_bytes();
    columns = column_bytes(reading);
  }
  fmt::print("{{\"seconds\": {}, \"column_bytes\": {}, \"peak_bytes\": {}}}\n", best_s, columns,
             peak);
}

}  // namespace
}  // namespace telltale

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: read_bench FILE\n");
    return 2;
  }
  try {
    telltale::measure(argv[1]);
  } catch (const telltale::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
