// Flooding shape: datagrams through syscall(2), to a port of its own.
#include <sys/syscall.h>
#include <unistd.h>

#include "loopback.h"

static struct own_port sink;
static int client;

static void set_up(void) {
  sink = hold_port(SOCK_DGRAM);
  client = open_client(SOCK_DGRAM);
}

static NOINLINE void flood_syscall(void) {
  static const char payload[128];
  for (int i = 0; i < 128; ++i)
    syscall(SYS_sendto, client, payload, sizeof payload, 0, &sink.address, sizeof sink.address);
}

int main(int argc, char** argv) {
  const struct workload workload = {
      .set_up = set_up, .round = flood_syscall, .max_rounds = MAX_NETWORK_ROUNDS};
  return run_workload(argc, argv, workload);
}
