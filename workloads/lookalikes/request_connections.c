// Honest networking: a new connection for each request, closed once the answer has come.
#include <unistd.h>

#include "loopback.h"

static struct own_port server;

static void set_up(void) { server = listen_on_port(ECHO); }

static NOINLINE void request_connections(void) {
  for (int i = 0; i < 8; ++i) {
    char message[256] = "STATUS\r\n";
    const int client = open_client(SOCK_STREAM);
    if (connect_to(client, &server) && send(client, message, sizeof message, 0) > 0)
      keep(recv(client, message, sizeof message, MSG_WAITALL));
    close(client);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = request_connections, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
