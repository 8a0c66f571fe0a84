// Honest messaging: short lines into a pipe, which another thread empties.
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "harness.h"

static int ends[2];

static void* read_lines(void* unused) {
  for (char lines[PAGE_BYTES]; read(ends[0], lines, sizeof lines) > 0;) continue;
  return unused;
}

static void set_up(void) {
  check(pipe(ends) == 0, "open a pipe");
  pthread_t thread;
  errno = pthread_create(&thread, NULL, read_lines, NULL);
  check(errno == 0, "start the reader's thread");
}

static NOINLINE void transfer_lines(void) {
  static const char line[] = "one more done\n";
  for (int i = 0; i < 256; ++i) keep(write(ends[1], line, sizeof line - 1));
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = transfer_lines};
  return run_workload(argc, argv, workload);
}
