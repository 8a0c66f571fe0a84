// Evict+reload shape without eviction sets: sweep a large buffer, then time all of 256 slots.
#include "cpu.h"

enum { SLOTS = 256, SWEEP_BYTES = 2 * MIB };

static char *slots, *sweep;

static void set_up(void) {
  slots = own_buffer(SLOTS * PAGE_BYTES);
  sweep = own_buffer(SWEEP_BYTES);
}

static NOINLINE void evict_reload_sweep(void) {
  uint64_t total = 0;
  for (int pass = 0; pass < 4; ++pass) {
    for (int offset = 0; offset < SWEEP_BYTES; offset += LINE_BYTES) touch(sweep + offset);
    for (int i = 0; i < SLOTS; ++i) {
      const char* slot = slots + (i * 77 + 5) % SLOTS * PAGE_BYTES;
      const uint64_t start = ordered_ticks();
      touch(slot);
      total += ordered_ticks() - start;
    }
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = evict_reload_sweep};
  return run_workload(argc, argv, workload);
}
