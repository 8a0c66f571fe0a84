// Prime+probe shape on an array the size of an L1 cache, each set timed as a whole.
#include "cpu.h"

enum { SETS = 64, WAYS = 8 };

static char (*cache)[SETS][LINE_BYTES];

static void set_up(void) { cache = own_buffer(WAYS * sizeof *cache); }

static NOINLINE void prime_probe_array(void) {
  uint64_t totals[SETS] = {0};
  for (int pass = 0; pass < 32; ++pass) {
    for (int way = 0; way < WAYS; ++way) {
      for (int set = 0; set < SETS; ++set) touch(cache[way][set]);
    }
    for (int set = 0; set < SETS; ++set) {
      load_fence();
      const uint64_t start = ticks();
      for (int way = 0; way < WAYS; ++way) touch(cache[way][set]);
      load_fence();
      totals[set] += ticks() - start;
    }
  }
  keep((uintptr_t)totals);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = prime_probe_array};
  return run_workload(argc, argv, workload);
}
