// Prime+probe shape spread over small functions, so that none holds both the walk and the timer.
#include "cpu.h"

enum { SETS = 8, WAYS = 20, STRIDE = 16 * KIB, SLOW_TICKS = 400 };

static void** rings[SETS];

static void set_up(void) {
  for (int set = 0; set < SETS; ++set) rings[set] = own_ring(WAYS, STRIDE);
}

static NOINLINE uint64_t prime_probe_helpers_clock(void) {
  full_fence();
  return ordered_ticks();
}

static NOINLINE void prime_probe_helpers_walk(void** node) {
  for (int way = 0; way < WAYS; ++way) node = *node;
  keep((uintptr_t)node);
}

static NOINLINE void prime_probe_helpers(void) {
  unsigned slow_probes = 0;
  for (int probe = 0; probe < 256; ++probe) {
    void** ring = rings[probe % SETS];
    prime_probe_helpers_walk(ring);
    const uint64_t start = prime_probe_helpers_clock();
    prime_probe_helpers_walk(ring);
    slow_probes += prime_probe_helpers_clock() - start > SLOW_TICKS;
  }
  keep(slow_probes);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = prime_probe_helpers};
  return run_workload(argc, argv, workload);
}
