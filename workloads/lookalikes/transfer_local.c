// Honest messaging: short lines one way, through a pipe and through a local socket.
#include <unistd.h>

#include "loopback.h"

static int pipe_ends[2], socket_ends[2];

static void set_up(void) {
  check(pipe(pipe_ends) == 0, "open a pipe");
  check(socketpair(AF_UNIX, SOCK_STREAM, 0, socket_ends) == 0, "open a pair of sockets");
}

static NOINLINE void transfer_local(void) {
  static const char line[] = "level=info message=\"one more done\"\n";
  char lines[PAGE_BYTES];
  for (int i = 0; i < 64; ++i) {
    keep(write(pipe_ends[1], line, sizeof line));
    send(socket_ends[1], line, sizeof line, 0);
  }
  keep(read(pipe_ends[0], lines, sizeof lines));
  recv(socket_ends[0], lines, sizeof lines, 0);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = transfer_local, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
