// A random-access benchmark: updates scattered over a large table, timed outside the loop.
#include <time.h>

#include "harness.h"

enum { WORDS = 4 * MIB };

static uint64_t* table;

static void set_up(void) { table = own_buffer(WORDS * sizeof *table); }

static NOINLINE void memory_random(void) {
  struct timespec start, end;
  uint64_t state = next_random();
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int update = 0; update < 32768; ++update) {
    state = state * 6364136223846793005 + 1;
    table[(state >> 32) % WORDS] ^= state;
  }
  clock_gettime(CLOCK_MONOTONIC, &end);
  keep(end.tv_nsec - start.tv_nsec);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = memory_random};
  return run_workload(argc, argv, workload);
}
