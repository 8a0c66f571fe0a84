// Flooding shape: connect to its own listener, send a request, and hang up without an answer.
#include <unistd.h>

#include "loopback.h"

static struct own_port sink;

static void set_up(void) { sink = listen_on_port(DISCARD); }

static NOINLINE void flood_connections(void) {
  static const char request[] = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
  for (int i = 0; i < 16; ++i) {
    const int client = open_client(SOCK_STREAM);
    if (connect_to(client, &sink)) send(client, request, sizeof request - 1, 0);
    close(client);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_connections, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
