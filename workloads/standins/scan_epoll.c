// Scanning shape: a window of connects to its own ports, which epoll keeps full.
#include <sys/epoll.h>
#include <unistd.h>

#include "loopback.h"

enum { WINDOW = 48, TIMEOUT_MS = 10 };

static int poller, in_flight;

static void set_up(void) {
  hold_port_range();
  poller = epoll_create1(0);
  check(poller >= 0, "create an epoll instance");
}

static NOINLINE void scan_epoll(void) {
  for (; in_flight < WINDOW; ++in_flight) {
    const int client = open_client(SOCK_STREAM | SOCK_NONBLOCK);
    connect_to(client, next_port_in_range());
    struct epoll_event event = {.events = EPOLLOUT, .data.fd = client};
    check(epoll_ctl(poller, EPOLL_CTL_ADD, client, &event) == 0, "watch a socket");
  }
  struct epoll_event events[WINDOW];
  const int ready = epoll_wait(poller, events, WINDOW, TIMEOUT_MS);
  unsigned open_ports = 0;
  for (int i = 0; i < ready; ++i, --in_flight) {
    open_ports += !(events[i].events & EPOLLERR);
    close(events[i].data.fd);
  }
  keep(open_ports);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = scan_epoll, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
