// Flush+flush shape with compiler built-ins: time the flush of each of 256 slots.
#include <emmintrin.h>

#include "harness.h"

enum { SLOTS = 256, STRIDE = 1024, SLOW_TICKS = 160 };

static char* slots;

static void set_up(void) { slots = own_buffer(SLOTS * STRIDE); }

static NOINLINE void flush_flush_slots(void) {
  unsigned processor, slow_flushes = 0;
  for (int pass = 0; pass < 4; ++pass) {
    for (char* slot = slots; slot < slots + SLOTS * STRIDE; slot += STRIDE) {
      const uint64_t start = __builtin_ia32_rdtscp(&processor);
      _mm_clflush(slot);
      slow_flushes += __builtin_ia32_rdtscp(&processor) - start > SLOW_TICKS;
      _mm_lfence();
    }
  }
  keep(slow_flushes);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = flush_flush_slots};
  return run_workload(argc, argv, workload);
}
