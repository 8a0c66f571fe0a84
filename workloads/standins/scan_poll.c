// Scanning shape: a batch of non-blocking connects to its own ports, collected by poll.
#include <poll.h>
#include <unistd.h>

#include "loopback.h"

enum { BATCH = 64, TIMEOUT_MS = 10 };

static NOINLINE void scan_poll(void) {
  struct pollfd attempts[BATCH];
  for (int i = 0; i < BATCH; ++i) {
    attempts[i] = (struct pollfd){open_client(SOCK_STREAM | SOCK_NONBLOCK), POLLOUT, 0};
    connect_to(attempts[i].fd, next_port_in_range());
  }
  poll(attempts, BATCH, TIMEOUT_MS);
  unsigned open_ports = 0;
  for (int i = 0; i < BATCH; ++i) {
    open_ports += attempts[i].revents == POLLOUT;
    close(attempts[i].fd);
  }
  keep(open_ports);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = hold_port_range, .round = scan_poll, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
