#include "cli/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "report/text_table.h"

namespace telltale {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::mutex progress_mutex;
bool bar_is_shown = false;

void write_to(FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
}

void clear_bar() {
  const std::lock_guard lock(progress_mutex);
  if (std::exchange(bar_is_shown, false)) write_to(stderr, "\r\033[K");
}

void print_aside(std::string_view prefix, std::string_view text) {
  clear_bar();
  std::fflush(stdout);
  write_to(stderr, fmt::format("{}: {}\n", prefix, printable(text)));
}

}  // namespace

void print_result(std::string_view text) {
  clear_bar();
  write_to(stdout, text);
}

void flush_results() {
  clear_bar();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw system_failure("standard output", "cannot write");
  }
}

void print_note(std::string_view text) { print_aside("telltale", text); }

void print_warning(std::string_view text, std::string_view hint) {
  print_aside("warning", text);
  if (!hint.empty()) print_aside("hint", hint);
}

void print_error(const std::exception& failure) {
  const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
  print_aside("telltale", out_of_memory ? "out of memory" : failure.what());
  const auto* error = dynamic_cast<const Error*>(&failure);
  if (error != nullptr && !error->hint().empty()) print_aside("hint", error->hint());
}

void show_progress(std::string_view job, size_t done, size_t total) {
  constexpr size_t kBarWidth = 30;
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  static Clock::time_point next = Clock::now() + 1s;
  const std::lock_guard lock(progress_mutex);
  if (Clock::now() < next || total == 0) return;
  next = Clock::now() + (on_terminal ? 100ms : 5s);
  done = std::min(done, total);
  const size_t percent = 100 * done / total;
  if (!on_terminal) return write_to(stderr, fmt::format("{}: {}%\n", printable(job), percent));
  const std::string bar(kBarWidth * done / total, '#');
  write_to(stderr, fmt::format("\r{} [{:<{}}] {}%\033[K", printable(job), bar, kBarWidth, percent));
  bar_is_shown = true;
}

}  // namespace telltale
