// Flooding shape: datagrams by sendto, to a port of its own that never reads them.
#include "loopback.h"

static struct own_port sink;
static int client;

static void set_up(void) {
  sink = hold_port(SOCK_DGRAM);
  client = open_client(SOCK_DGRAM);
}

static NOINLINE void flood_sendto(void) {
  static const char payload[512];
  for (int i = 0; i < 128; ++i)
    sendto(client, payload, sizeof payload, 0, &sink.address.any, sizeof sink.address);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_sendto, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
