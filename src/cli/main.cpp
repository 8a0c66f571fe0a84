#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>

#include "cli/command_line.h"

// As Highway 1.0 is loaded, it spends 3 ms in this function for the sake of its own benchmarks,
// which the command never runs. The program's definition takes the place of the library's.
namespace hwy::platform {
uint64_t TimerResolution() { return 1; }
}  // namespace hwy::platform

int main(int argc, char** argv) {
  // Fresh pages are half of a short run's time. These limits, which malloc would reach by itself in
  // the end, let it reuse large blocks from the start.
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // A write beyond `ulimit -f` then fails as on a full disk. Unlike SIG_IGN, a handler does not
  // pass to the commands that Telltale runs.
  std::signal(SIGXFSZ, [](int) {});
  // The next file to be opened would take the place of a closed stream, and get what is printed.
  // This stand-in is open the wrong way, so using it still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
  }
  return telltale::run_command_line({argv + 1, argv + argc});
}
