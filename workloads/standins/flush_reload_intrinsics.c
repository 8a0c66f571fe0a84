// Flush+reload shape with compiler intrinsics: flush 256 slots, then time them all out of order.
#include <x86intrin.h>

#include "harness.h"

enum { SLOTS = 256, STRIDE = 512, FAST_TICKS = 120 };

static uint8_t slots[SLOTS * STRIDE];

static void set_up(void) { fill_random(slots, sizeof slots); }

static NOINLINE void flush_reload_intrinsics(void) {
  unsigned processor, fast_loads = 0;
  for (int pass = 0; pass < 8; ++pass) {
    for (int i = 0; i < SLOTS; ++i) _mm_clflush(&slots[i * STRIDE]);
    for (int i = 0; i < SLOTS; ++i) {
      const volatile uint8_t* slot = &slots[(i * 101 + 7) % SLOTS * STRIDE];
      const uint64_t start = __rdtscp(&processor);
      (void)*slot;
      if (__rdtscp(&processor) - start < FAST_TICKS) ++fast_loads;
    }
  }
  keep(fast_loads);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = flush_reload_intrinsics};
  return run_workload(argc, argv, workload);
}
