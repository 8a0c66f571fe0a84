// Flooding shape: tiny writes on several connections to its own listener, which never answers.
#include <netinet/tcp.h>
#include <unistd.h>

#include "loopback.h"

enum { CONNECTIONS = 8 };

static int clients[CONNECTIONS];

static void set_up(void) {
  const struct own_port sink = listen_on_port(DISCARD);
  for (int i = 0; i < CONNECTIONS; ++i) {
    clients[i] = connected_client(SOCK_STREAM, &sink);
    setsockopt(clients[i], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  }
}

static NOINLINE void flood_tcp_writes(void) {
  static const char payload[16];
  for (int i = 0; i < 128; ++i) keep(write(clients[i % CONNECTIONS], payload, sizeof payload));
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_tcp_writes, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
