// Scanning shape: four threads share out its own ports, and format a line for each result.
#include <stdio.h>
#include <unistd.h>

#include "loopback.h"

static NOINLINE void scan_threads(void) {
  for (int i = 0; i < 16; ++i) {
    const struct own_port* port = next_port_in_range();
    const int client = open_client(SOCK_STREAM);
    const bool is_open = connect_to(client, port);
    if (is_open) shutdown(client, SHUT_RD);
    close(client);
    char line[32];
    keep(snprintf(line, sizeof line, "%d/tcp %s", ntohs(port->address.inet.sin_port),
                  is_open ? "open" : "closed"));
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = hold_port_range,
                                    .round = scan_threads,
                                    .threads = 4,
                                    .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
