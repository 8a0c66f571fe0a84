// Flush+reload shape in a second thread, with clflushopt and a page for each of 256 slots.
#include "cpu.h"

enum { SLOTS = 256 };

static char (*slots)[PAGE_BYTES];

static void set_up(void) {
  require_feature(has_extension(bit_CLFLUSHOPT), "clflushopt");
  slots = own_buffer(SLOTS * sizeof *slots);
}

static NOINLINE void flush_reload_thread(void) {
  uint32_t latencies[SLOTS];
  for (int pass = 0; pass < 4; ++pass) {
    for (int i = 0; i < SLOTS; ++i) __asm__ volatile("clflushopt %0" : "+m"(slots[i][0]));
    store_fence();
    for (int i = 0; i < SLOTS; ++i) {
      load_fence();
      const uint64_t start = ticks();
      load_fence();
      touch(slots[i]);
      load_fence();
      latencies[i] = (uint32_t)(ticks() - start);
    }
    uint64_t total = 0;
    for (int i = 0; i < SLOTS; ++i) total += latencies[i];
    keep(total);
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = flush_reload_thread, .threads = 1};
  return run_workload(argc, argv, workload);
}
