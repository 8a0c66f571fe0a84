// Flush+reload shape that yields the processor between each flush and its reload.
#include <sched.h>

#include "cpu.h"
#include "deadline.h"

static char line[LINE_BYTES];

static NOINLINE void flush_reload_yield(void) {
  UNTIL_DEADLINE {
    for (int probe = 0; probe < 64; ++probe) {
      flush_line(line);
      sched_yield();
      const uint64_t start = ordered_ticks();
      touch(line);
      keep(ordered_ticks() - start);
    }
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.round = flush_reload_yield};
  return run_workload(argc, argv, workload);
}
