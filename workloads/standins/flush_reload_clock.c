// Flush+reload shape timed by clock_gettime, so that the program holds no timer instruction.
#include <time.h>

#include "cpu.h"

enum { PAGES = 32 };

static char* pages;

static void set_up(void) { pages = own_buffer(PAGES * PAGE_BYTES); }

static NOINLINE void flush_reload_clock(void) {
  long total_ns = 0;
  for (int probe = 0; probe < 1024; ++probe) {
    const char* line = pages + probe % PAGES * PAGE_BYTES;
    struct timespec start, end;
    flush_line(line);
    full_fence();
    clock_gettime(CLOCK_MONOTONIC, &start);
    touch(line);
    clock_gettime(CLOCK_MONOTONIC, &end);
    total_ns += (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
  }
  keep(total_ns);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = flush_reload_clock};
  return run_workload(argc, argv, workload);
}
