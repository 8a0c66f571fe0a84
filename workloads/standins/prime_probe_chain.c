// Prime+probe shape in which each probe primes for the next: one timed lap of a ring.
#include "cpu.h"
#include "deadline.h"

enum { SETS = 32, WAYS = 12 };

static void** rings[SETS];

static void set_up(void) {
  for (int set = 0; set < SETS; ++set) rings[set] = own_ring(WAYS, PAGE_BYTES);
}

static NOINLINE uint64_t prime_probe_chain_lap(void** first) {
  void** node = first;
  const uint64_t start = ticks();
  do node = *(void* volatile*)node;
  while (node != first);
  return ordered_ticks() - start;
}

static NOINLINE void prime_probe_chain(void) {
  UNTIL_DEADLINE {
    for (int probe = 0; probe < 32 * SETS; ++probe)
      keep(prime_probe_chain_lap(rings[probe % SETS]));
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = prime_probe_chain};
  return run_workload(argc, argv, workload);
}
