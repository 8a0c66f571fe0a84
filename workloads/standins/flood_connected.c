// Flooding shape: two threads send fresh noise of varying length on a connected UDP socket, to a
// port of its own.
#include "loopback.h"

static int client;

static void set_up(void) {
  const struct own_port sink = hold_port(SOCK_DGRAM);
  client = connected_client(SOCK_DGRAM, &sink);
}

static NOINLINE void flood_connected(void) {
  char payload[1024];
  for (int i = 0; i < 128; ++i) {
    const size_t bytes = 1 + next_random() % sizeof payload;
    fill_random(payload, bytes);
    send(client, payload, bytes, 0);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_connected, .threads = 2, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
