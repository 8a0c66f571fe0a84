// Evict+reload shape: push one line out by loading others at a stride, then time its reload.
#include "cpu.h"

enum { EVICTORS = 48, STRIDE = 64 * KIB };

static char* buffer;

static void set_up(void) { buffer = own_buffer((EVICTORS + 1) * STRIDE); }

static NOINLINE void evict_reload_stride(void) {
  uint64_t total = 0;
  for (int probe = 0; probe < 512; ++probe) {
    const char* line = buffer + probe % 64 * LINE_BYTES;
    for (int i = 1; i <= EVICTORS; ++i) touch(line + i * STRIDE);
    full_fence();
    const uint64_t start = ordered_ticks();
    touch(line);
    total += ordered_ticks() - start;
    load_fence();
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = evict_reload_stride};
  return run_workload(argc, argv, workload);
}
