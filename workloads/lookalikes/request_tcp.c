// Honest networking: requests on one lasting connection, each of which waits for its answer.
#include <stdio.h>
#include <string.h>

#include "loopback.h"

static int client;

static void set_up(void) {
  const struct own_port server = listen_on_port(ECHO);
  client = connected_client(SOCK_STREAM, &server);
}

static NOINLINE void request_tcp(void) {
  for (int i = 0; i < 16; ++i) {
    char request[128] = "", answer[sizeof request];
    snprintf(request, sizeof request, "GET item-%u\r\n", (unsigned)next_random());
    send(client, request, sizeof request, 0);
    if (recv(client, answer, sizeof answer, MSG_WAITALL) != sizeof answer) return;
    keep(memcmp(request, answer, sizeof answer));
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = request_tcp, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
