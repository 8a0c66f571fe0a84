// A program that times a long pointer chase now and then, between stretches of arithmetic.
#include "cpu.h"
#include "deadline.h"

static void** position;

static void set_up(void) { position = own_ring(2 * MIB / LINE_BYTES, LINE_BYTES); }

static NOINLINE void memory_mixed_compute(uint64_t steps) {
  for (uint64_t step = 0; step < steps; ++step) keep(next_random());
}

static NOINLINE void memory_mixed(void) {
  const uint64_t steps = 4000 << next_random() % 7;
  void** node = position;
  UNTIL_DEADLINE {
    const uint64_t start = ordered_ticks();
    for (int hop = 0; hop < 4000; ++hop) node = *(void* volatile*)node;
    keep(ordered_ticks() - start);
    memory_mixed_compute(steps);
  }
  position = node;
}

int main(int argc, char** argv) {
  const struct workload workload = {.set_up = set_up, .round = memory_mixed};
  return run_workload(argc, argv, workload);
}
