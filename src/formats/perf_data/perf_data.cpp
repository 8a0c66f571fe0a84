#include "formats/perf_data/perf_data.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "formats/perf_data/perf_process.h"
#include "formats/perf_script/perf_script.h"
#include "formats/perf_stat/perf_stat.h"

namespace telltale::formats {
namespace {

constexpr std::string_view kMagic = "PERFILE2";
constexpr std::string_view kSwappedMagic = "2ELIFREP";

/// perf seeks in its input, so what came through a pipe or a decoder is copied first.
Descriptor seekable_data(Input& input) {
  if (input.source().is_plain_file()) {
    Descriptor file(open(input.name().c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) throw system_failure(input.name(), "cannot open");
    return file;
  }
  Descriptor copy = anonymous_file();
  off_t size = 0;
  for (std::string_view bytes = input.peek(); !bytes.empty(); bytes = input.peek()) {
    const ssize_t written = pwrite(copy.get(), bytes.data(), bytes.size(), size);
    if (written < 0) throw system_failure(input.name(), "cannot copy");
    input.skip(written);
    size += written;
  }
  return copy;
}

}  // namespace

bool is_perf_data(std::string_view head) {
  return head.starts_with(kMagic) || head.starts_with(kSwappedMagic);
}

PerfDataHeader read_perf_data_header(Input& input) {
  constexpr size_t kHeaderBytes = 104;
  constexpr size_t kStreamHeaderBytes = 16;
  constexpr int kStatFeature = 19;
  const std::string_view bytes = input.peek(kHeaderBytes);
  if (!is_perf_data(bytes) || bytes.size() < kHeaderBytes) {
    throw Error(input.name() + ": there is no whole perf.data header", "the file may be cut short");
  }
  const auto word = [&](size_t index) {
    uint64_t value = 0;
    for (size_t i = 0; i < 8; ++i) {
      value = value << 8 | static_cast<uint8_t>(bytes[8 * index + (bytes[0] == 'P' ? 7 - i : i)]);
    }
    return value;
  };
  if (word(1) == kStreamHeaderBytes) return {.is_stream = true};
  if (word(6) == 0) {
    throw Error(input.name() + ": the recording was never finished",
                "stop perf record with Ctrl-C or SIGTERM, which lets it complete the file");
  }
  const uint64_t data_end = word(5) + std::min(word(6), UINT64_MAX - word(5));
  return {false, data_end, (word(9) >> kStatFeature & 1) != 0};
}

std::vector<Recording> read_perf_data(const ReadJob& job) {
  const std::string& name = job.input.name();
  const PerfDataHeader header = read_perf_data_header(job.input);
  const Descriptor data = seekable_data(job.input);
  struct stat status {};
  if (fstat(data.get(), &status) != 0) throw system_failure(name, "cannot read");
  if (job.input.source().ended_early() || static_cast<uint64_t>(status.st_size) < header.data_end) {
    throw Error(name + ": the perf.data file is cut short", "copy or record it again");
  }

  const std::string source = header.is_stream ? "-" : "/proc/self/fd/0";
  const auto through_perf = [&](std::vector<std::string> arguments, PerfProcess::Result result) {
    arguments.insert(arguments.end(), {"-i", source});
    return Input(name, std::make_unique<PerfProcess>(name, std::move(arguments), data, result));
  };
  if (header.has_counts) {
    Input text = through_perf({"stat", "report"}, PerfProcess::Result::kOnError);
    return read_perf_stat({text, job.options, job.notes});
  }
  Input text =
      through_perf({"script", "--ns", "--show-lost-events"}, PerfProcess::Result::kOnOutput);
  return read_perf_script({text, job.options, job.notes});
}

}  // namespace telltale::formats
