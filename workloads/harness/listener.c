// The far end of a workload's TCP connections.
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "loopback.h"

enum { MAX_EVENTS = 64 };

// Small enough to travel in an epoll event.
struct endpoint {
  int socket;
  uint8_t service;
  bool listening;
};
_Static_assert(sizeof(struct endpoint) <= sizeof(epoll_data_t), "an endpoint must fit an event");

static int poller = -1;

static void watch(struct endpoint endpoint) {
  struct epoll_event event = {.events = EPOLLIN};
  memcpy(&event.data, &endpoint, sizeof endpoint);
  check(epoll_ctl(poller, EPOLL_CTL_ADD, endpoint.socket, &event) == 0, "watch a socket");
}

static void accept_waiting(struct endpoint listener) {
  static const char greeting[] = "220 stand-in ready\r\n";
  for (int i = 0; i < MAX_EVENTS; ++i) {
    const int connection = accept(listener.socket, NULL, NULL);
    if (connection < 0) return;
    if (listener.service == GREET) send(connection, greeting, sizeof greeting - 1, 0);
    watch((struct endpoint){.socket = connection, .service = listener.service});
  }
}

static void answer(struct endpoint connection) {
  static char data[64 * KIB];
  const ssize_t bytes = recv(connection.socket, data, sizeof data, 0);
  if (bytes <= 0) {
    close(connection.socket);
  } else if (connection.service == ECHO) {
    send(connection.socket, data, bytes, 0);
  }
}

static void* serve_own_ports(void* unused) {
  for (;;) {
    struct epoll_event events[MAX_EVENTS];
    const int ready = epoll_wait(poller, events, MAX_EVENTS, -1);
    for (int i = 0; i < ready; ++i) {
      struct endpoint endpoint;
      memcpy(&endpoint, &events[i].data, sizeof endpoint);
      if (endpoint.listening) {
        accept_waiting(endpoint);
      } else {
        answer(endpoint);
      }
    }
  }
  return unused;
}

static void start_serving(void) {
  poller = epoll_create1(0);
  check(poller >= 0, "create an epoll instance");
  pthread_t thread;
  errno = pthread_create(&thread, NULL, serve_own_ports, NULL);
  check(errno == 0, "start the listener's thread");
}

struct own_port listen_on_port(enum service service) {
  if (poller < 0) start_serving();
  const struct own_port port = hold_port(SOCK_STREAM | SOCK_NONBLOCK);
  check(listen(port.socket, SOMAXCONN) == 0, "listen on a loopback port");
  watch((struct endpoint){.socket = port.socket, .service = service, .listening = true});
  return port;
}
