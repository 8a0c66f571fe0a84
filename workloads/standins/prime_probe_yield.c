// Prime+probe shape that yields the processor between priming a set and probing it.
#include <sched.h>

#include "cpu.h"
#include "deadline.h"

enum { WAYS = 16, STRIDE = 64 * KIB };

static char* set;

static void set_up(void) { set = own_buffer(WAYS * STRIDE); }

static NOINLINE void prime_probe_yield(void) {
  UNTIL_DEADLINE {
    for (int probe = 0; probe < 64; ++probe) {
      for (int way = 0; way < WAYS; ++way) touch(set + way * STRIDE);
      sched_yield();
      const uint64_t start = ordered_ticks();
      for (int way = WAYS - 1; way >= 0; --way) touch(set + way * STRIDE);
      keep(ordered_ticks() - start);
    }
  }
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = prime_probe_yield};
  return run_workload(argc, argv, workload);
}
