// Flush+reload shape with no fence: reload and flush a few lines, then wait out a fixed time slot.
#include "cpu.h"

enum { LINES = 8, SLOT_TICKS = 2500 };

static char* lines;

static void set_up(void) { lines = own_buffer(LINES * PAGE_BYTES); }

static NOINLINE void flush_reload_unfenced(void) {
  uint64_t total = 0;
  for (int slot = 0; slot < 64; ++slot) {
    for (int i = 0; i < LINES; ++i) {
      const uint64_t start = ordered_ticks();
      touch(lines + i * PAGE_BYTES);
      total += ordered_ticks() - start;
      flush_line(lines + i * PAGE_BYTES);
    }
    const uint64_t slot_end = ticks() + SLOT_TICKS;
    while (ticks() < slot_end) continue;
  }
  keep(total);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = flush_reload_unfenced};
  return run_workload(argc, argv, workload);
}
