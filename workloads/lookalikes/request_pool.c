// Honest networking: a pool of connections with a request in flight on each, renewed now and then.
#include <unistd.h>

#include "honest.h"
#include "loopback.h"

enum { POOL = 8 };

static struct own_port server;
static int clients[POOL];

static void set_up(void) {
  server = listen_on_port(ECHO);
  for (int i = 0; i < POOL; ++i) clients[i] = connected_client(SOCK_STREAM, &server);
}

static NOINLINE void request_pool(void) {
  static char message[1024];
  for (int turn = 0; turn < 4; ++turn) {
    for (int i = 0; i < POOL; ++i) send(clients[i], message, sizeof message, 0);
    for (int i = 0; i < POOL; ++i) recv(clients[i], message, sizeof message, MSG_WAITALL);
  }
  compute_honestly();
  int* retired = &clients[next_random() % POOL];
  close(*retired);
  *retired = connected_client(SOCK_STREAM, &server);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = request_pool, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
