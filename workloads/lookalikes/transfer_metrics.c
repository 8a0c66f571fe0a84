// Honest networking: a datagram that nobody answers, after each piece of real work.
#include "honest.h"
#include "loopback.h"

static int client;

static void set_up(void) {
  const struct own_port collector = hold_port(SOCK_DGRAM);
  client = connected_client(SOCK_DGRAM, &collector);
}

static NOINLINE void transfer_metrics(void) {
  static const char metric[] = "jobs.done:1|c";
  for (int i = 0; i < 10; ++i) compute_honestly();
  send(client, metric, sizeof metric - 1, 0);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = transfer_metrics, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
