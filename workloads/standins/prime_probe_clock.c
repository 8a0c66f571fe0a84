// Prime+probe shape timed by clock_gettime, with no fence: a table of pointers, walked both ways.
#include <time.h>

#include "cpu.h"

enum { WAYS = 32, STRIDE = 32 * KIB };

static char* lines[WAYS];

static void set_up(void) {
  char* buffer = own_buffer(WAYS * STRIDE);
  for (int way = 0; way < WAYS; ++way) lines[way] = buffer + way * 13 % WAYS * STRIDE;
}

static NOINLINE void prime_probe_clock(void) {
  long total_ns = 0;
  for (int probe = 0; probe < 512; ++probe) {
    struct timespec start, end;
    for (int way = 0; way < WAYS; ++way) touch(lines[way]);
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int way = WAYS - 1; way >= 0; --way) touch(lines[way]);
    clock_gettime(CLOCK_MONOTONIC, &end);
    total_ns += (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
  }
  keep(total_ns);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = prime_probe_clock};
  return run_workload(argc, argv, workload);
}
