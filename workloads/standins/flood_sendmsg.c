// Flooding shape: numbered full-size datagrams by sendmsg, spread over several ports of its own.
#include "loopback.h"

enum { SINKS = 16 };

static struct own_port sinks[SINKS];
static int client;

static void set_up(void) {
  for (int i = 0; i < SINKS; ++i) sinks[i] = hold_port(SOCK_DGRAM);
  client = open_client(SOCK_DGRAM | SOCK_NONBLOCK);
}

static NOINLINE void flood_sendmsg(void) {
  static uint64_t sequence;
  static char body[1400];
  struct iovec parts[] = {{&sequence, sizeof sequence}, {body, sizeof body}};
  for (int i = 0; i < 128; ++i, ++sequence) {
    struct own_port* sink = &sinks[next_random() % SINKS];
    const struct msghdr message = {.msg_name = &sink->address,
                                   .msg_namelen = sizeof sink->address,
                                   .msg_iov = parts,
                                   .msg_iovlen = 2};
    sendmsg(client, &message, 0);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_sendmsg, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
