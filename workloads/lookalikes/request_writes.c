// Honest networking: requests by write, a header and then a body, whose answers come by read.
#include <netinet/tcp.h>
#include <unistd.h>

#include "loopback.h"

static int client;

static void set_up(void) {
  const struct own_port server = listen_on_port(ECHO);
  client = connected_client(SOCK_STREAM, &server);
  setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

static NOINLINE void request_writes(void) {
  enum { HEADER_BYTES = 16, BODY_BYTES = 300 };
  static char message[HEADER_BYTES + BODY_BYTES];
  for (int i = 0; i < 16; ++i) {
    keep(write(client, message, HEADER_BYTES));
    keep(write(client, message + HEADER_BYTES, BODY_BYTES));
    for (ssize_t left = sizeof message, got = 1; left > 0 && got > 0; left -= got)
      got = read(client, message, left);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = request_writes, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
