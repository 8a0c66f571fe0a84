// Flooding shape: batches of small datagrams by sendmmsg, to a port of its own.
#include "loopback.h"

enum { BATCH = 64 };

static struct mmsghdr messages[BATCH];
static int client;

static void set_up(void) {
  static char payload[64];
  static struct iovec part = {payload, sizeof payload};
  for (int i = 0; i < BATCH; ++i)
    messages[i].msg_hdr = (struct msghdr){.msg_iov = &part, .msg_iovlen = 1};
  const struct own_port sink = hold_port(SOCK_DGRAM);
  client = connected_client(SOCK_DGRAM, &sink);
}

static NOINLINE void flood_sendmmsg(void) {
  for (int batch = 0; batch < 4; ++batch) sendmmsg(client, messages, BATCH, 0);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_sendmmsg, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
