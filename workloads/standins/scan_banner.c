// Scanning shape: connect to each of its own ports, and read the greeting of those that answer.
#include <string.h>
#include <unistd.h>

#include "loopback.h"

static NOINLINE void scan_banner(void) {
  unsigned recognised = 0;
  for (int i = 0; i < 32; ++i) {
    char banner[128] = "";
    const int client = open_client(SOCK_STREAM);
    if (connect_to(client, next_port_in_range()) &&
        recv(client, banner, sizeof banner - 1, 0) > 0) {
      recognised += strstr(banner, "ready") != NULL;
    }
    close(client);
  }
  keep(recognised);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = hold_port_range, .round = scan_banner, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
