// Flooding shape: bursts of datagrams to a port of its own, which it empties after each burst.
#include "loopback.h"

static struct own_port sink;
static int client;

static void set_up(void) {
  sink = hold_port(SOCK_DGRAM);
  client = connected_client(SOCK_DGRAM, &sink);
}

static NOINLINE void flood_drained(void) {
  char payload[256] = "";
  for (int i = 0; i < 64; ++i) send(client, payload, sizeof payload, 0);
  while (recv(sink.socket, payload, sizeof payload, MSG_DONTWAIT) > 0) continue;
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_drained, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
