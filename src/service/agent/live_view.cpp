#include "service/agent/live_view.h"

#include <fmt/chrono.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <optional>

#include "report/text_table.h"

namespace telltale {
namespace {

constexpr size_t kLeastRows = 12;
constexpr std::string_view kSaveCursor = "\0337";
constexpr std::string_view kRestoreCursor = "\0338";
/// Lets all lines scroll, which moves the cursor, and erases those below it.
constexpr std::string_view kGiveBackLines = "\0337\033[r\0338\033[J";
/// By `Standing::State`: plain, yellow and red.
constexpr const char* kStateColours[] = {"", "\033[33m", "\033[1;31m"};

struct TerminalSize {
  uint16_t rows = 0;  ///< 0 if it has no room for the table.
  uint16_t columns = 0;

  bool operator==(const TerminalSize&) const = default;
};

/// The size for which the lines were taken. A signal handler uses it.
std::atomic<TerminalSize> taken_size;

/// None while the terminal is another job's.
std::optional<TerminalSize> terminal_size() {
  winsize size{};
  if (::tcgetpgrp(STDOUT_FILENO) != ::getpgrp() || ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
    return std::nullopt;
  return size.ws_row < kLeastRows ? TerminalSize() : TerminalSize{size.ws_row, size.ws_col};
}

size_t height_within(size_t rows) { return std::min<size_t>(12, rows / 3); }

/// Scrolls to make room below the cursor, and then keeps the scrolling above it.
std::string take_lines(size_t rows) {
  const size_t height = height_within(rows);
  return fmt::format("{}\033[{}A{}\033[1;{}r{}", std::string(height, '\n'), height, kSaveCursor,
                     rows - height, kRestoreCursor);
}

/// What to write so as to hold no lines.
std::string_view give_back_lines() {
  return taken_size.exchange({}).rows > 0 ? kGiveBackLines : "";
}

/// On Ctrl-Z, the shell gets the whole terminal.
void give_back_when_suspended() {
  struct sigaction action {};
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND | SA_NODEFER);
  action.sa_handler = [](int signal) {
    const int cause = errno;
    const std::string_view text = give_back_lines();
    [[maybe_unused]] const ssize_t written = ::write(STDOUT_FILENO, text.data(), text.size());
    ::raise(signal);
    give_back_when_suspended();
    errno = cause;
  };
  ::sigaction(SIGTSTP, &action, nullptr);
}

}  // namespace

bool LiveView::is_possible() {
  const char* terminal = std::getenv("TERM");
  return ::isatty(STDOUT_FILENO) != 0 && terminal != nullptr &&
         std::string_view(terminal) != "dumb";
}

bool LiveView::is_displaced() {
  const std::optional<TerminalSize> size = terminal_size();
  return size && *size != taken_size.load();
}

LiveView::LiveView() : terminal_("the terminal", descriptor_sink(STDOUT_FILENO, "the terminal")) {
  struct sigaction before {};
  ::sigaction(SIGTSTP, nullptr, &before);
  if (before.sa_handler == SIG_DFL) give_back_when_suspended();
}

LiveView::~LiveView() {
  terminal_.put({std::string(give_back_lines())});
  terminal_.wait_until_empty(std::chrono::seconds(1));
}

std::vector<std::string> LiveView::lines_of(Scene scene, size_t count) {
  const double passed_ns =
      std::max<int64_t>(1, scene.time_ns - std::exchange(time_ns_, scene.time_ns));
  const std::map<int32_t, int64_t> before = std::exchange(busy_ns_, {});
  for (Standing& standing : scene.standings) {
    busy_ns_[standing.process.pid] = standing.busy_ns;
    const auto earlier = before.find(standing.process.pid);
    if (earlier != before.end() && earlier->second <= standing.busy_ns)
      standing.busy_ns -= earlier->second;
  }
  std::ranges::sort(scene.standings, std::greater(), [](const Standing& standing) {
    const bool is_quiet = standing.state == Standing::State::kQuiet;
    return std::tuple(standing.state, is_quiet ? 0 : standing.score, standing.busy_ns,
                      standing.process.pid);
  });

  const int64_t seconds = scene.time_ns / 1'000'000'000;
  std::vector<std::string> lines{
      fmt::format("\033[7m telltale  {}:{:02}:{:02}  {} sampled  model {}  {}{} ", seconds / 3600,
                  seconds / 60 % 60, seconds % 60, scene.standings.size(), scene.model,
                  scene.sees ? "" : "PARTLY BLIND  ", printable(scene.run)),
      fmt::format("\033[1m{:>8}  {:>5}  {:>5}  {:<10}  {:<15}  {}", "PID", "CPU", "SCORE", "STATE",
                  "PROGRAM", "SEEN AS")};
  for (const Standing& standing : scene.standings) {
    if (lines.size() == count) break;
    const Thread& process = standing.process;
    lines.push_back(fmt::format(
        "{}{:>8}  {:>4.0f}%  {:>5}  {:<10}  {:<15}  {}",
        kStateColours[static_cast<size_t>(standing.state)], process.pid,
        100 * standing.busy_ns / passed_ns,
        std::isnan(standing.score) ? "-" : fmt::format("{:.2f}", standing.score),
        name_of(standing.state), printable(process.program), printable(standing.label)));
  }
  lines.resize(count);
  return lines;
}

void LiveView::show(Scene scene) {
  const std::optional<TerminalSize> size = terminal_size();
  if (!size || terminal_.status().queued > 0) return;
  std::string frame;
  const size_t rows = size->rows;
  if (*size != taken_size.load()) {
    frame = std::string(give_back_lines()) + (rows > 0 ? take_lines(rows) : "");
    taken_size = *size;
  }
  if (rows > 0) {
    // Without wrapping, a long line is cut at the edge, whatever the width of its characters.
    frame += fmt::format("{}\033[?7l", kSaveCursor);
    size_t row = rows - height_within(rows);
    for (const std::string& line : lines_of(std::move(scene), height_within(rows)))
      frame += fmt::format("\033[{};1H{}\033[K\033[m", ++row, line);
    frame += fmt::format("\033[?7h{}", kRestoreCursor);
  }
  terminal_.put({std::move(frame)});
}

}  // namespace telltale
