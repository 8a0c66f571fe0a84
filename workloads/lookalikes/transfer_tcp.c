// Honest networking: a bulk transfer in large writes on one connection.
#include "loopback.h"

enum { CHUNK_BYTES = 256 * KIB };

static char* chunk;
static int client;

static void set_up(void) {
  const struct own_port receiver = listen_on_port(DISCARD);
  client = connected_client(SOCK_STREAM, &receiver);
  chunk = own_buffer(CHUNK_BYTES);
}

static NOINLINE void transfer_tcp(void) {
  for (int i = 0; i < 4; ++i) send(client, chunk, CHUNK_BYTES, 0);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = transfer_tcp, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
