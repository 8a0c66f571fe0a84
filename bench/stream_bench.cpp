// Times the public library on one simulated run: row by row, from a file, and beside the command.
#include <fmt/os.h>
#include <sys/resource.h>
#include <telltale/telltale.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>

#include "harness.h"

namespace {

constexpr size_t kRows = 200'000;
constexpr int kTries = 3;

double children_cpu_s() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
         1e-6 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

template <typename Time>
double best_ns_a_row(Time seconds) {
  double best_s = HUGE_VAL;
  for (int i = 0; i < kTries; ++i) best_s = std::min(best_s, seconds());
  return 1e9 * best_s / kRows;
}

void measure(const std::string& command, const std::string& model_path, const std::string& table) {
  const auto model = telltale::Model::load(model_path);
  const std::vector<std::string> channels = model.channels();
  const double step_s = std::isnan(model.step_s()) ? 0.1 : model.step_s();
  std::mt19937 random(1);
  std::vector<double> values(kRows * channels.size());
  std::ranges::generate(values, [&] { return 800 + random() % 400; });
  const auto row = [&](size_t i) {
    return std::span(values).subspan(i * channels.size(), channels.size());
  };

  auto file = fmt::output_file(table);
  file.print("time,{}\n", fmt::join(channels, ","));
  for (size_t i = 0; i < kRows; ++i)
    file.print("{:.6f},{}\n", step_s * (i + 1), fmt::join(row(i), ","));
  file.close();

  using telltale::bench::cpu_seconds;
  const auto stream_ns = [&](const telltale::StreamOptions& options) {
    return best_ns_a_row([&] {
      return cpu_seconds([&] {
        telltale::Stream stream(model, channels, options);
        for (size_t i = 0; i < kRows; ++i) stream.add(step_s * (i + 1), row(i));
        stream.finish();
      });
    });
  };
  const double file_ns =
      best_ns_a_row([&] { return cpu_seconds([&] { scan_file(model, table); }); });
  const double command_ns = best_ns_a_row([&] {
    const double before_s = children_cpu_s();
    const int status = std::system(
        fmt::format("'{}' scan -m '{}' '{}' >/dev/null", command, model_path, table).c_str());
    if (WEXITSTATUS(status) > 1) throw telltale::Error("the command gave no verdict");
    return children_cpu_s() - before_s;
  });
  fmt::print(
      R"({{"stream_ns": {:.0f}, "with_on_window_ns": {:.0f}, "scan_file_ns": {:.0f}, "command_ns": {:.0f}}})"
      "\n",
      stream_ns({}), stream_ns({.on_window = [](const telltale::Window&) {}}), file_ns, command_ns);
}

}  // namespace

int main(int argc, char** argv) {
  return telltale::bench::run_on_words(
      argc, argv, {"TELLTALE", "MODEL", "SCRATCH.csv"},
      [](const auto& words) { measure(words[0], words[1], words[2]); });
}
