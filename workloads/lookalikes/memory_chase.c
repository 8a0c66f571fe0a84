// A latency benchmark: a long pointer chase through a shuffled ring, timed as a whole.
#include "cpu.h"

static void** position;

static void set_up(void) { position = own_ring(16 * MIB / LINE_BYTES, LINE_BYTES); }

static NOINLINE void memory_chase(void) {
  void** node = position;
  const uint64_t start = ordered_ticks();
  for (int hop = 0; hop < 16384; ++hop) node = *node;
  position = node;
  keep(ordered_ticks() - start);
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = memory_chase};
  return run_workload(argc, argv, workload);
}
