// Flush+flush shape: a histogram of how long the flush of one line takes, yielding now and then.
#include <sched.h>

#include "cpu.h"

enum { BINS = 512 };

static char line[LINE_BYTES];
static unsigned histogram[BINS];

static NOINLINE void flush_flush_histogram(void) {
  for (int probe = 0; probe < 1024; ++probe) {
    full_fence();
    const uint64_t start = ticks();
    full_fence();
    flush_line(line);
    full_fence();
    const uint64_t elapsed = ticks() - start;
    ++histogram[elapsed < BINS ? elapsed : BINS - 1];
    if (probe % 16 == 0) sched_yield();
  }
  keep(histogram[0]);
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = flush_flush_histogram};
  return run_workload(argc, argv, workload);
}
