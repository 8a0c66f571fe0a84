// The only addresses that a workload can reach: ports of 127.0.0.1 that the kernel gave to this
// process. They stay bound until it exits, so no other program can come to be behind one.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include "harness.h"

// Bounds a networking workload by count as well as by time. A round is at most 256 operations.
enum { MAX_NETWORK_ROUNDS = 500000 };

struct own_port {
  union {
    struct sockaddr any;
    struct sockaddr_in inet;
  } address;
  int socket;
};

// What a listener does with a connection. One background thread serves them all.
enum service { DISCARD, GREET, ECHO };

// Bound, and no more: a SOCK_STREAM port refuses connections, and a SOCK_DGRAM one drops what
// overflows its queue.
struct own_port hold_port(int type);

struct own_port listen_on_port(enum service service);

// A range to scan: mostly closed ports, and a few that greet.
enum { RANGE_PORTS = 256 };
void hold_port_range(void);
const struct own_port* next_port_in_range(void);

// A client socket whose blocking calls give up after a second. Closing it resets the connection,
// since thousands left in TIME_WAIT would use up the host's ports.
int open_client(int type);

bool connect_to(int client, const struct own_port* port);

// Opens a client and connects it, or exits.
int connected_client(int type, const struct own_port* port);
