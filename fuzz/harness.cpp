#include "harness.h"

#include <fmt/format.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/error.h"
#include "features/frame.h"
#include "formats/format.h"
#include "formats/input/decode.h"
#include "formats/input/scan.h"
#include "report/reading.h"

namespace telltale::fuzz {
namespace {

namespace fs = std::filesystem;

void check_times(const Recording& run) {
  require(std::ranges::all_of(run.end_s(), [](double time_s) { return std::isfinite(time_s); }),
          "times are finite");
  require(std::ranges::is_sorted(run.end_s()), "rows are in order of time");
  require(std::ranges::is_sorted(run.log().samples, {}, &Sample::time_s),
          "samples are in order of time");
}

void put_on_grids(const Recording& run) {
  if (run.channels().empty()) return;
  std::vector<Input> inputs;
  for (const View view : {View::kCount, View::kUserCount, View::kLevel, View::kSmallValue})
    inputs.push_back({run.channels().back().name, view});
  Framer(inputs, {Grid::Kind::kRows}).frame(run);
  inputs.pop_back();
  Framer(inputs, {Grid::Kind::kTime, std::fmax(0.1, run.duration_s() / 100)}).frame(run);
}

}  // namespace

void require(bool holds, const char* promise) {
  if (holds) return;
  fmt::print(stderr, "broken promise: {}\n", promise);
  std::abort();
}

std::string test_data(std::string_view name) {
  return fs::path(TELLTALE_SOURCE_DIR) / "tests/data" / name;
}

std::string scratch_file(std::string_view name, std::string_view bytes) {
  const fs::path path = fs::temp_directory_path() / fmt::format("fuzz-{}", getpid()) / name;
  fs::create_directory(path.parent_path());
  fs::remove(path);  // Some file systems flush a file that is rewritten.
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::vector<std::pair<std::string, std::string_view>> files_in(std::string_view bytes) {
  std::vector<std::pair<std::string, std::string_view>> files;
  while (formats::take(bytes, "== ")) {
    const std::string_view name = take_field(bytes, '\n');
    files.emplace_back(name, formats::take_bytes(bytes, bytes.find("\n== ")));
    formats::take(bytes, '\n');
  }
  return files;
}

Reading read_as(std::initializer_list<std::string_view> names, std::string_view bytes,
                ReadOptions options) {
  formats::Input input = formats::decoded(formats::Input::of_text(bytes, "input"));
  const formats::Format* format = formats::choose_format(input, options);
  if (format == nullptr || !formats::is_one_of(format->name, names)) {
    options.format = names.begin()[bytes.size() % names.size()];
    format = formats::choose_format(input, options);
  }
  // A workbook may hold a manifest, whose paths could name any file on the machine.
  formats::Notes notes;
  const Reading reading{std::string(format->name),
                        format->read({input, options, notes, /*is_member=*/true}),
                        notes.skipped.all(), notes.warnings.all(), notes.log_names};
  require(!reading.runs.empty(), "a reading has a run");
  std::ranges::for_each(reading.runs, check_times);
  reading_text(reading);
  reading_json(reading);
  put_on_grids(reading.runs.back());
  return reading;
}

Recording rows_of(const std::vector<std::string>& channels) {
  constexpr size_t kRows = 64;
  Columns columns{.rows_are_sample_groups = true};
  for (size_t row = 1; row <= kRows; ++row) columns.end_s.push_back(0.01 * row);
  for (const std::string& name : channels) {
    std::vector<double>& values = columns.channels.emplace_back(Channel{name}).values;
    for (size_t row = 1; row <= kRows; ++row)
      values.push_back(row == 40 ? kMissing : row * row * columns.channels.size() % 1009);
  }
  return {"rows", std::move(columns)};
}

}  // namespace telltale::fuzz

// libFuzzer limits the time that passes. These limit CPU time, so that the load on the machine
// neither shortens a run nor fails an input.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });  // libFuzzer then ends in good order.
  std::signal(SIGVTALRM, [](int) { telltale::fuzz::require(false, "a small input is quick"); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  constexpr itimerval kMostTime{.it_value = {.tv_sec = 5}};
  setitimer(ITIMER_VIRTUAL, &kMostTime, nullptr);
  try {
    telltale::fuzz::try_input({data, size});
  } catch (const telltale::Error& refusal) {
    telltale::fuzz::require(*refusal.what() != '\0', "a refusal has a message");
  }
  return 0;
}
