// Honest networking: datagram queries, each of which waits for its answer, as a resolver's do.
#include <errno.h>
#include <pthread.h>

#include "loopback.h"

enum { QUERY_BYTES = 64 };

static struct own_port server;
static int client;

static void* answer_queries(void* unused) {
  char query[QUERY_BYTES];
  for (;;) {
    const ssize_t bytes = recv(server.socket, query, sizeof query, 0);
    if (bytes > 0) send(server.socket, query, bytes, 0);
  }
  return unused;
}

static void set_up(void) {
  // The two sockets are connected to each other, so the server answers nobody else.
  const struct own_port near_end = hold_port(SOCK_DGRAM);
  server = hold_port(SOCK_DGRAM);
  client = near_end.socket;
  check(connect_to(client, &server) && connect_to(server.socket, &near_end), "pair its own ports");
  pthread_t thread;
  errno = pthread_create(&thread, NULL, answer_queries, NULL);
  check(errno == 0, "start the server's thread");
}

static NOINLINE void request_udp(void) {
  for (int i = 0; i < 16; ++i) {
    char query[QUERY_BYTES];
    fill_random(query, sizeof query);
    if (send(client, query, sizeof query, 0) > 0) keep(recv(client, query, sizeof query, 0));
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = request_udp, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
