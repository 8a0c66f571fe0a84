// Scanning shape: one connect at a time to its own ports, with fcntl and select for a timeout.
#include <fcntl.h>
#include <sys/select.h>
#include <unistd.h>

#include "loopback.h"

static bool connects_in_time(int client) {
  fd_set writable;
  FD_ZERO(&writable);
  FD_SET(client, &writable);
  struct timeval timeout = {.tv_usec = 10000};
  if (select(client + 1, NULL, &writable, NULL, &timeout) != 1) return false;
  int error;
  socklen_t length = sizeof error;
  return getsockopt(client, SOL_SOCKET, SO_ERROR, &error, &length) == 0 && error == 0;
}

static NOINLINE void scan_select(void) {
  unsigned open_ports = 0;
  for (int i = 0; i < 32; ++i) {
    const int client = open_client(SOCK_STREAM);
    if (client < FD_SETSIZE) {
      fcntl(client, F_SETFL, fcntl(client, F_GETFL) | O_NONBLOCK);
      open_ports += connect_to(client, next_port_in_range()) || connects_in_time(client);
    }
    close(client);
  }
  keep(open_ports);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = hold_port_range, .round = scan_select, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
