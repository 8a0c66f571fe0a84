#include <csignal>

#include "cli/command_line.h"

int main(int argc, char** argv) {
  // A write beyond `ulimit -f` then fails as on a full disk. Unlike SIG_IGN, a handler does not
  // pass to the commands that Telltale runs.
  std::signal(SIGXFSZ, [](int) {});
  return telltale::run_command_line({argv + 1, argv + argc});
}
