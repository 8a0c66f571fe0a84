// Scanning shape: a blocking connect to each of its own ports in turn.
#include <unistd.h>

#include "loopback.h"

static NOINLINE void scan_blocking(void) {
  unsigned open_ports = 0;
  for (int i = 0; i < 32; ++i) {
    const int client = open_client(SOCK_STREAM);
    open_ports += connect_to(client, next_port_in_range());
    close(client);
  }
  keep(open_ports);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = hold_port_range, .round = scan_blocking, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
