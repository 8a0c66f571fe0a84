// Evict+reload shape that walks its eviction set in overlapping pairs, with a delay loop.
#include "cpu.h"

enum { EVICTORS = 36, STRIDE = 256 * KIB, FAST_TICKS = 100 };

static char* buffer;

static void set_up(void) { buffer = own_buffer((EVICTORS + 1) * STRIDE); }

static NOINLINE void evict_reload_window_evict(void) {
  for (int i = 1; i < EVICTORS; ++i) {
    for (int repeat = 0; repeat < 2; ++repeat) {
      touch(buffer + i * STRIDE);
      touch(buffer + (i + 1) * STRIDE);
    }
  }
}

static NOINLINE void evict_reload_window(void) {
  unsigned fast_loads = 0;
  for (int probe = 0; probe < 256; ++probe) {
    evict_reload_window_evict();
    for (volatile int delay = 0; delay < 100; ++delay) continue;
    full_fence();
    const uint64_t start = ticks();
    full_fence();
    touch(buffer);
    full_fence();
    if (ticks() - start < FAST_TICKS) ++fast_loads;
  }
  keep(fast_loads);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = evict_reload_window};
  return run_workload(argc, argv, workload);
}
