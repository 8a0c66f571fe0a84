// Flush+flush shape in a second thread, with groups of flushes timed by clock_gettime.
#include <time.h>

#include "cpu.h"

enum { GROUP = 4 };

static char* lines;

static void set_up(void) { lines = own_buffer(GROUP * PAGE_BYTES); }

static long clock_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_RAW, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

static NOINLINE void flush_flush_clock(void) {
  long total_ns = 0;
  for (int probe = 0; probe < 512; ++probe) {
    const long start_ns = clock_ns();
    for (int i = 0; i < GROUP; ++i) flush_line(lines + i * PAGE_BYTES);
    full_fence();
    total_ns += clock_ns() - start_ns;
  }
  keep(total_ns);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = flush_flush_clock, .threads = 1};
  return run_workload(argc, argv, workload);
}
