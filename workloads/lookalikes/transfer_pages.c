// Honest networking: a transfer by write, a page at a time, as a buffered stream makes it.
#include <unistd.h>

#include "loopback.h"

static int client;

static void set_up(void) {
  const struct own_port receiver = listen_on_port(DISCARD);
  client = connected_client(SOCK_STREAM, &receiver);
}

static NOINLINE void transfer_pages(void) {
  static const char page[PAGE_BYTES];
  for (int i = 0; i < 64; ++i) keep(write(client, page, sizeof page));
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = transfer_pages, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
