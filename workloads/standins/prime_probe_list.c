// Prime+probe shape on a shuffled linked list of lines that share a set, timed as a whole.
#include <sched.h>

#include "cpu.h"

enum { WAYS = 24, STRIDE = 64 * KIB };

static void** ring;

static void set_up(void) { ring = own_ring(WAYS, STRIDE); }

static NOINLINE void prime_probe_list(void) {
  uint64_t total = 0;
  for (int probe = 0; probe < 512; ++probe) {
    const uint64_t start = ordered_ticks();
    void** node = ring;
    do {
      node = *(void* volatile*)node;
    } while (node != ring);
    total += ordered_ticks() - start;
    if (probe % 32 == 0) sched_yield();
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = prime_probe_list};
  return run_workload(argc, argv, workload);
}
