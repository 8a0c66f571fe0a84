// Flush+reload shape spread over small functions, so that none holds both the flush and the timer.
#include <sched.h>

#include "cpu.h"

enum { LINES = 64, BINS = 64 };

static char* lines;
static unsigned histogram[BINS];

static void set_up(void) { lines = own_buffer(LINES * PAGE_BYTES); }

static NOINLINE uint64_t flush_reload_helpers_clock(void) {
  full_fence();
  const uint64_t now = ticks();
  full_fence();
  return now;
}

static NOINLINE void flush_reload_helpers_load(const char* line) { touch(line); }

static NOINLINE void flush_reload_helpers_flush(const char* line) { flush_line(line); }

static NOINLINE void flush_reload_helpers(void) {
  for (int pass = 0; pass < 8; ++pass) {
    for (int i = 0; i < LINES; ++i) {
      const char* line = lines + i * PAGE_BYTES;
      const uint64_t start = flush_reload_helpers_clock();
      flush_reload_helpers_load(line);
      const uint64_t bin = (flush_reload_helpers_clock() - start) / 16;
      flush_reload_helpers_flush(line);
      ++histogram[bin < BINS ? bin : BINS - 1];
    }
    sched_yield();
  }
  keep(histogram[0]);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = flush_reload_helpers};
  return run_workload(argc, argv, workload);
}
