#include "loopback.h"

#include <stdatomic.h>
#include <sys/time.h>

static struct own_port range[RANGE_PORTS];

struct own_port hold_port(int type) {
  struct own_port port = {
      .address.inet = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)},
      .socket = socket(AF_INET, type, 0),
  };
  socklen_t length = sizeof port.address;
  check(port.socket >= 0, "open a socket");
  check(bind(port.socket, &port.address.any, length) == 0, "bind a loopback port");
  check(getsockname(port.socket, &port.address.any, &length) == 0, "learn the bound port");
  return port;
}

void hold_port_range(void) {
  for (int i = 0; i < RANGE_PORTS; ++i) {
    range[i] = i % 32 == 0 ? listen_on_port(GREET) : hold_port(SOCK_STREAM);
  }
}

const struct own_port* next_port_in_range(void) {
  static atomic_uint taken;
  return &range[taken++ % RANGE_PORTS];
}

int open_client(int type) {
  const int client = socket(AF_INET, type, 0);
  check(client >= 0, "open a socket");
  const struct linger reset = {.l_onoff = 1, .l_linger = 0};
  setsockopt(client, SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  if (!(type & SOCK_NONBLOCK)) {
    const struct timeval patience = {.tv_sec = 1};
    setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  }
  return client;
}

bool connect_to(int client, const struct own_port* port) {
  return connect(client, &port->address.any, sizeof port->address) == 0;
}

int connected_client(int type, const struct own_port* port) {
  const int client = open_client(type);
  check(connect_to(client, port), "connect to its own port");
  return client;
}
