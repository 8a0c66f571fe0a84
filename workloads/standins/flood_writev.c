// Flooding shape: numbered records by writev, to its own listener, which never answers.
#include <sys/uio.h>

#include "loopback.h"

static int client;

static void set_up(void) {
  const struct own_port sink = listen_on_port(DISCARD);
  client = connected_client(SOCK_STREAM, &sink);
}

static NOINLINE void flood_writev(void) {
  static uint64_t sequence;
  static char body[200];
  const struct iovec parts[] = {{&sequence, sizeof sequence}, {body, sizeof body}};
  for (int i = 0; i < 128; ++i, ++sequence) keep(writev(client, parts, 2));
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_writev, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
