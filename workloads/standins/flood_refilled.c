// Flooding shape: datagrams to a port of its own, each filled afresh with noise, byte by byte.
#include "loopback.h"

static struct own_port sink;
static int client;

static void set_up(void) {
  sink = hold_port(SOCK_DGRAM);
  client = open_client(SOCK_DGRAM);
}

static NOINLINE void flood_refilled(void) {
  char payload[1400];
  for (int i = 0; i < 64; ++i) {
    for (size_t at = 0; at < sizeof payload; ++at) payload[at] = (char)next_random();
    sendto(client, payload, sizeof payload, 0, &sink.address.any, sizeof sink.address);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_refilled, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
